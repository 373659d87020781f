// The servers of one reduction: a session that has taken the flags, and a holder of the current
// module. Whatever dies is started again. For one thread; the jobs that it starts may go to others.
#pragma once

#include "pool/engine.h"
#include "support/memory.h"

// Reading such a module again costs less than a fork.
enum { SMALL_MODULE_BYTES = 1 << 15 };

enum load_result {
  LOAD_DONE,
  LOAD_REFUSED,      // the flags, the GPU or the module; the message says which
  LOAD_UNKNOWN_FLAG, // the message is the flag
  LOAD_BROKEN,       // the engine does not run
  LOAD_CANCELLED,
};

struct workspace {
  struct engine *engine;
  const struct cancel *cancel;
  struct request configuration; // its flags are borrowed
  struct request load;          // its module and hints are borrowed
  struct server session, warm_session, holder;
  unsigned loads_in_place;
  pthread_mutex_t lock;     // of `parked`; all zeros, as glibc's initializer is
  ARRAY(struct job) parked; // children that stayed, and wait for a test
  // Of the last module that was not measured before.
  struct module_facts facts;
  char *triple, *function_gpu;
};

struct site_listing {
  size_t count;
  struct text reply; // the weights, then the labels
};

// `load` says what to load and how; it must stay valid until the next load.
enum load_result workspace_load(struct workspace *workspace, const struct request *load,
                                char **message);
// Lets later modules be compiled in a session that has compiled before. It does not wait.
void workspace_warm_up(struct workspace *workspace);
// Starts a job on the current module.
void workspace_start_job(struct workspace *workspace, const struct request *request,
                         struct job *job);
// Whether the current module is one for which children are worth keeping.
bool workspace_is_small(const struct workspace *workspace);
// Keeps a child that stayed, for a later job that asks to stay. Safe in any thread.
void workspace_park(struct workspace *workspace, struct job *job);
// Call before the tests change in kind: a child keeps the options of its first.
void workspace_dismiss_parked(struct workspace *workspace);
// False if the engine died over it; the listing is empty then.
bool workspace_list(struct workspace *workspace, enum pass_id pass, struct site_listing *listing);
void workspace_close(struct workspace *workspace);

void site_listing_labels(const struct site_listing *listing, struct list *labels);
// What a reply other than the hoped-for one means for a job that was to load a module.
enum load_result load_problem(const struct job *job, enum job_event event,
                              const struct reply_header *reply, const struct text *text,
                              char **message);
