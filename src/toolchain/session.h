// A module held in an engine under certain flags: one fork server that has taken the flags, and one
// below it that has read the module. Whatever dies is started again. Jobs may be started in any
// thread, but not while another thread loads a module.
#pragma once

#include "toolchain/engine.h"

// Reading such a module again costs less than a fork.
enum { SMALL_MODULE_BYTES = 1 << 15 };

// All is borrowed until the next load.
struct session_module {
  struct text bytes;
  struct load_message load;
  struct edit_policy policy;
  char *clues[3]; // a failure's function, operation and subject; or NULLs
};

struct session {
  struct engine_setup setup;
  const struct cancel *cancel;
  struct session_module module;
  pthread_mutex_t lock; // for starting the servers again
  struct fork_server configured, warm, loaded;
  unsigned loads_in_place;
  struct idle_children idle;
  // Of the last module that was not measured before.
  struct module_facts facts;
  struct text details; // see module_detail()
};

struct site_listing {
  size_t count;
  struct text reply; // the weights, then the labels
};

static inline void site_listing_free(struct site_listing *listing) {
  text_free(&listing->reply);
}

// Zero-initialize the session but for `setup` and `cancel`.
bool session_load(struct session *session, const struct session_module *module,
                  struct problem *problem);
// Lets later modules be compiled below a server that has compiled before. It does not wait.
void session_warm_up(struct session *session);
// Whether that compile, of a kernel, has been asked for and has succeeded.
bool session_await_warm(struct session *session);
// Starts a job whose child has the current module, and sends it the message. Children are reused
// for small modules only; they keep the options of their first compile.
void session_start_job(struct session *session, enum child_use use, const struct message *message,
                       struct job *job);
// `edit` is a pass or a derivation. False if the engine died over it; the listing is empty then.
bool session_list(struct session *session, unsigned edit, struct site_listing *listing);
void site_listing_labels(const struct site_listing *listing, struct list *labels);

enum module_format { FORMAT_TEXT, FORMAT_BITCODE };
// The current module, as the engine writes it. For text, it must have been loaded as not printed.
bool session_write(struct session *session, enum module_format format, struct text *written);
// The same for any module, in a session of its own.
bool session_convert(const struct engine_setup *setup, const struct text *module,
                     enum module_format format, struct text *written);
// Ends its processes, which start again if they are needed.
void session_rest(struct session *session);
void session_close(struct session *session);
