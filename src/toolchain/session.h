// A session holds one module in an engine under one command, so that a test needs to parse neither
// again. It has a fork server that has parsed the flags, and below that a fork server that has read
// the module. A server that dies is started again. Any thread may start jobs, but not while another
// thread loads a module.
#pragma once

#include "toolchain/engine.h"
#include "toolchain/testcase.h"

// A module for a session to load. The session borrows the bytes and the clues until the next load.
struct session_module {
  struct text bytes;
  struct load_message load;
  struct edit_policy policy;
  char *clues[3]; // Where edits look first: the failure's function, operation and subject.
};

struct session {
  struct engine_setup setup;
  const struct cancel *cancel;
  struct session_module module;
  pthread_mutex_t lock; // The lock is held while a job is forked or a server is restarted.
  // `configured` has parsed the flags, `warm` has also compiled a function, and `loaded` has read
  // the module.
  struct fork_server configured, warm, loaded;
  // The number of modules that `loaded` has read without being replaced.
  unsigned loads_in_place;
  struct idle_children idle;
  // The facts and the details describe the last module that the driver knew nothing of when it was
  // loaded, such as the input.
  struct module_facts facts;
  struct text details; // Read the details with module_detail().
};

// The sites of one edit, which are the places in the module where the edit can be made.
struct site_listing {
  size_t count;
  struct text reply; // The weight of each site, followed by the labels of the sites.
};

static inline void site_listing_free(struct site_listing *listing) {
  text_free(&listing->reply);
}

// Makes the module the session's current module. Before the first load, zero-initialize the session
// and set only `setup` and `cancel`.
bool session_load(struct session *session, const struct session_module *module,
                  struct problem *problem);
// Starts a warm server, which compiles a small kernel so that later modules compile faster. The
// function does not wait for the server.
void session_warm_up(struct session *session);
// Waits for the warm server. Returns whether session_warm_up() was called and its kernel has
// compiled.
bool session_await_warm(struct session *session);
// Starts a job whose child has the current module, and sends the child the message. The child is
// fresh if `reuse` is NULL or the module is large. A reused child keeps the shortcuts of its first
// compile, so it only gets jobs with the same shortcuts.
void session_start_job(struct session *session, const struct shortcuts *reuse,
                       const struct message *message, struct job *job);
// Lists the sites of `edit`, which is a pass or a derivation. Returns false, with an empty listing,
// if the engine dies while listing them.
bool session_list(struct session *session, unsigned edit, struct site_listing *listing);
void site_listing_labels(const struct site_listing *listing, struct list *labels);

// Stores the current module as the engine prints it, or as bitcode. To be written as text, the
// module must have been loaded with `is_printed` false.
bool session_write(struct session *session, enum encoding encoding, struct text *written);
// Writes any module as session_write() does, in a temporary session.
bool session_convert(const struct engine_setup *setup, const struct text *module,
                     enum encoding encoding, const struct cancel *cancel, struct text *written);
// Ends the session's processes. They start again when they are needed.
void session_stop_processes(struct session *session);
void session_close(struct session *session);
