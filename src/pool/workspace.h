// The servers of one reduction: a session that has taken the flags, and a holder of the current
// module. Whatever dies is started again. For one thread; the jobs that it starts may go to others.
#pragma once

#include "pool/engine.h"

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
  // Of the current module.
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
// False if the engine died over it; the listing is empty then.
bool workspace_list(struct workspace *workspace, enum pass_id pass, struct site_listing *listing);
void workspace_close(struct workspace *workspace);

void site_listing_labels(const struct site_listing *listing, struct list *labels);
// What a reply other than the hoped-for one means for a job that was to load a module.
enum load_result load_problem(const struct job *job, enum job_event event,
                              const struct reply_header *reply, const struct text *text,
                              char **message);
