#include "pool/workspace.h"

#include "support/ending.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
  ATTEMPTS = 3,

  MAX_LOADS_IN_PLACE = 64, // each leaks a little
};

enum load_result load_problem(const struct job *job, enum job_event event,
                              const struct reply_header *reply, const struct text *text,
                              char **message) {
  if (event == JOB_CANCELLED)
    return LOAD_CANCELLED;
  if (event != JOB_REPLIED) {
    *message = xstrdup(event == JOB_LATE ? "the engine does not answer" : "the engine died");
    return LOAD_BROKEN;
  }
  if (reply->kind != REPLY_ENDED) {
    *message = xstrdup(text->data);
    return reply->kind == REPLY_UNKNOWN_FLAG ? LOAD_UNKNOWN_FLAG : LOAD_REFUSED;
  }
  if (reply->ending == ENDING_TIMED_OUT) {
    *message = xstrdup("LLVM does not finish reading it");
    return LOAD_REFUSED;
  }
  struct text printed = {0};
  job_read_diagnostics(job, &printed);
  const char *dump = strstr(printed.data, "\n0  "), *end = strstr(printed.data, "PLEASE submit");
  text_truncate(&printed, end ? (size_t)(end - printed.data) : printed.length);
  if (dump || starts_with(printed.data, "0  "))
    text_truncate(&printed, dump ? (size_t)(dump - printed.data) : 0);
  const char *refusal = after_prefix(printed.data, "LLVM ERROR: ");
  if (refusal && strstr(refusal, " for subarch "))
    *message = xformat("%.*s: that triple names another GPU; to change the GPU, give -mtriple too",
                       (int)strcspn(refusal, "\n"), refusal);
  else if (refusal)
    *message = xformat("LLVM refuses it: %.*s", (int)strcspn(refusal, "\n"), refusal);
  else
    *message = xformat("LLVM cannot read it%s%s", printed.length ? ": " : ", and crashed trying",
                       printed.data);
  text_free(&printed);
  return LOAD_REFUSED;
}

// Follows a job until it serves.
static enum load_result await_server(struct workspace *workspace, struct job *job,
                                     struct server *server, char **message) {
  struct reply_header reply;
  struct text text = {0};
  enum job_event event = job_next(job, 0, workspace->cancel, &reply, &text);
  if (event == JOB_REPLIED && reply.kind == REPLY_LOADED) {
    workspace->facts = reply.facts;
    free(workspace->triple);
    free(workspace->function_gpu);
    workspace->triple = xstrndup(text.data, strcspn(text.data, "\n"));
    workspace->function_gpu = xstrdup(text.data + strlen(workspace->triple) + 1);
    event = job_next(job, 0, workspace->cancel, &reply, &text);
  }
  enum load_result result = LOAD_DONE;
  if (event == JOB_REPLIED && reply.kind == REPLY_SERVING)
    *server = job_keep_server(job);
  else
    result = load_problem(job, event, &reply, &text, message);
  job_close(job);
  text_free(&text);
  return result;
}

static enum load_result try_load(struct workspace *workspace, char **message) {
  struct job job;
  bool is_warm = server_is_alive(&workspace->warm_session);
  if (!is_warm && !server_is_alive(&workspace->session)) {
    server_close(&workspace->session);
    engine_start_job(workspace->engine, &workspace->configuration, &job);
    enum load_result result = await_server(workspace, &job, &workspace->session, message);
    if (result != LOAD_DONE)
      return result;
  }
  job_open(&job, is_warm ? &workspace->warm_session : &workspace->session);
  job_send(&job, &workspace->load);
  return await_server(workspace, &job, &workspace->holder, message);
}

static enum load_result reload(struct workspace *workspace, char **message) {
  server_close(&workspace->holder);
  workspace->loads_in_place = 0;
  enum load_result result = try_load(workspace, message);
  for (int attempt = 1; attempt < ATTEMPTS && result == LOAD_BROKEN; attempt++) {
    free(*message);
    *message = NULL;
    result = try_load(workspace, message);
  }
  if (result == LOAD_BROKEN) {
    free(*message);
    *message = engine_explain_silence(workspace->engine);
  }
  return result;
}

enum load_result workspace_load(struct workspace *workspace, const struct request *load,
                                char **message) {
  workspace->configuration.is.action = ACTION_SERVE;
  workspace->configuration.is.configures = true;
  bool was_small = workspace_is_small(workspace);
  // Only the user's input is not printed, and a large one is worth reading only once.
  bool is_held = server_is_alive(&workspace->holder) && !workspace->load.is.is_printed &&
                 !load->is.is_printed && load->module.length > SMALL_MODULE_BYTES &&
                 !load->is.policy.keeps_use_order;
  workspace->load = *load;
  workspace->load.is.action = ACTION_SERVE;
  workspace->load.is.loads = true;
  if (!is_held &&
      (!was_small || !workspace_is_small(workspace) || !server_is_alive(&workspace->holder) ||
       workspace->loads_in_place++ == MAX_LOADS_IN_PLACE))
    return reload(workspace, message);
  struct request update = workspace->load;
  update.is.keeps_module = is_held;
  update.module.length = is_held ? 0 : update.module.length;
  struct job job;
  job_start_inline(&job, &workspace->holder, &update);
  job_close(&job); // later calls wait in line behind it
  return LOAD_DONE;
}

bool workspace_is_small(const struct workspace *workspace) {
  const struct request *load = &workspace->load;
  return load->is.is_measured && load->module.length <= SMALL_MODULE_BYTES;
}

void workspace_park(struct workspace *workspace, struct job *job) {
  pthread_mutex_lock(&workspace->lock);
  ARRAY_PUSH(workspace->parked, *job);
  pthread_mutex_unlock(&workspace->lock);
  job->is_open = false;
}

void workspace_dismiss_parked(struct workspace *workspace) {
  while (workspace->parked.count)
    job_close(&workspace->parked.items[--workspace->parked.count]);
  free(workspace->parked.items);
  workspace->parked.items = NULL;
}

// The one that worked last has the most of LLVM in its page tables.
static bool unpark(struct workspace *workspace, struct job *job) {
  pthread_mutex_lock(&workspace->lock);
  bool found = workspace->parked.count;
  if (found)
    *job = workspace->parked.items[--workspace->parked.count];
  pthread_mutex_unlock(&workspace->lock);
  return found;
}

static void send_with_module(const struct workspace *workspace, const struct request *request,
                             const struct job *job) {
  const struct request_header *load = &workspace->load.is;
  struct request whole = *request;
  whole.is.loads = whole.is.is_measured = true;
  whole.is.is_printed = load->is_printed;
  whole.is.facts = load->facts;
  whole.is.policy = load->policy;
  whole.module = workspace->load.module;
  whole.function = workspace->load.function;
  whole.operation = workspace->load.operation;
  whole.subject = workspace->load.subject;
  job_send(job, &whole);
}

// Some flags crash on any function. The warm session is then dead, and the plain one serves.
void workspace_warm_up(struct workspace *workspace) {
  if (workspace->warm_session.is_open)
    return;
  struct job job;
  job_open(&job, &workspace->session);
  job_send(&job, &(struct request){.is = {.action = ACTION_SERVE, .warms = true},
                                   .triple = workspace->triple,
                                   .gpu = workspace->function_gpu});
  workspace->warm_session = job_keep_server(&job);
}

static void ensure_holder(struct workspace *workspace) {
  char *message = NULL;
  if (!server_is_alive(&workspace->holder))
    reload(workspace, &message); // a failure shows in the job that follows
  free(message);
}

void workspace_start_job(struct workspace *workspace, const struct request *request,
                         struct job *job) {
  if (request->is.stays && unpark(workspace, job)) {
    send_with_module(workspace, request, job);
    return;
  }
  ensure_holder(workspace);
  job_open(job, &workspace->holder);
  job_send(job, request);
}

bool workspace_list(struct workspace *workspace, enum pass_id pass, struct site_listing *listing) {
  struct reply_header reply;
  enum job_event event = JOB_GONE;
  for (int attempt = 0; attempt < ATTEMPTS && event == JOB_GONE; attempt++) {
    struct job job;
    ensure_holder(workspace);
    job_start_inline(&job, &workspace->holder, &(struct request){.is.pass = pass});
    event = job_next(&job, 0, workspace->cancel, &reply, &listing->reply);
    job_close(&job);
  }
  listing->count = event == JOB_REPLIED ? reply.count : 0;
  return event != JOB_GONE;
}

void site_listing_labels(const struct site_listing *listing, struct list *labels) {
  for (size_t at = listing->count * sizeof(uint32_t); at < listing->reply.length;
       at += strlen(listing->reply.data + at) + 1)
    list_add(labels, listing->reply.data + at);
}

void workspace_close(struct workspace *workspace) {
  workspace_dismiss_parked(workspace);
  server_close(&workspace->holder);
  server_close(&workspace->warm_session);
  server_close(&workspace->session);
  free(workspace->triple);
  free(workspace->function_gpu);
  workspace->triple = workspace->function_gpu = NULL;
}
