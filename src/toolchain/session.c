#include "toolchain/session.h"
#include "support/clock.h"

#include <stdlib.h>
#include <string.h>

enum {
  ATTEMPTS = 3, // to start a server that is killed from outside
  WARM_UP_SECONDS = 5,
  MAX_LOADS_IN_PLACE = 64, // each leaks a little
};

// Gives a process the current module's policy and bytes, or with a count of 1 the policy alone.
static void send_module(const struct session *session, struct job *job, size_t count,
                        const struct message *then) {
  const struct session_module *module = &session->module;
  struct list clues = {(char **)module->clues, *module->clues ? COUNT_OF(module->clues) : 0};
  struct message messages[3] = {{MESSAGE_SET_POLICY, .policy = module->policy, .strings = clues},
                                {MESSAGE_LOAD, .load = module->load, .bytes = module->bytes}};
  if (then)
    messages[count++] = *then;
  job_send(job, messages, count);
}

static bool await_server(struct session *session, struct job *job, struct fork_server *server,
                         struct problem *problem) {
  struct reply reply;
  FREED_BY(text_free) struct text text = {0};
  bool ok = true;
  if (server == &session->loaded && !session->module.load.is_measured &&
      (ok = job_expect(job, REPLY_LOADED, 0, session->cancel, &reply, &text, problem))) {
    session->facts = reply.facts;
    text_truncate(&session->details, 0);
    text_append(&session->details, text.data, text.length);
  }
  ok = ok && job_expect(job, REPLY_SERVING, 0, session->cancel, &reply, &text, problem);
  if (ok)
    *server = job_keep_server(job);
  job_close(job);
  return ok;
}

static bool try_load(struct session *session, struct problem *problem) {
  const struct message serve = {.kind = MESSAGE_SERVE};
  struct job job;
  bool is_warm = fork_server_is_alive(&session->warm);
  if (!is_warm && !fork_server_is_alive(&session->configured)) {
    fork_server_close(&session->configured);
    engine_start_job(&session->setup, CHILD_FRESH, &serve, 1, &job);
    if (!await_server(session, &job, &session->configured, problem))
      return false;
  }
  job_fork(&job, is_warm ? &session->warm : &session->configured, NULL, 0);
  send_module(session, &job, 2, &serve);
  return await_server(session, &job, &session->loaded, problem);
}

static bool reload(struct session *session, struct problem *problem) {
  FREED_BY(problem_free) struct problem last = {0};
  fork_server_close(&session->loaded);
  session->loads_in_place = 0;
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (try_load(session, &last))
      return true;
    if (last.kind != PROBLEM_NOT_RUN || cancel_is_fired(session->cancel))
      return problem_set(problem, last.kind, xstrdup(last.text));
  }
  return problem_set(problem, PROBLEM_NOT_RUN, engine_explain_silence(session->setup.engine));
}

static bool is_small(const struct session_module *module) {
  return module->load.is_measured && module->bytes.length <= SMALL_MODULE_BYTES;
}

bool session_load(struct session *session, const struct session_module *module,
                  struct problem *problem) {
  bool is_alive = fork_server_is_alive(&session->loaded);
  // Only the user's input is not printed, and a large one is worth reading only once.
  bool has_it = is_alive && !session->module.load.is_printed && !module->load.is_printed &&
                module->bytes.length > SMALL_MODULE_BYTES && !module->policy.keeps_use_order;
  bool loads_in_place = is_alive && is_small(&session->module) && is_small(module) &&
                        session->loads_in_place++ < MAX_LOADS_IN_PLACE;
  session->module = *module;
  if (!has_it && !loads_in_place)
    return reload(session, problem);
  struct job job;
  job_open_inline(&job, &session->loaded);
  send_module(session, &job, has_it ? 1 : 2, NULL);
  job_close(&job);
  return true;
}

// Some flags crash on any function. The warm server is then dead, and the plain one serves.
void session_warm_up(struct session *session) {
  if (!session->warm.is_open)
    session->warm =
        engine_warm_up(&session->configured, module_detail(&session->details, DETAIL_TRIPLE),
                       module_detail(&session->details, DETAIL_GPU));
}

bool session_await_warm(struct session *session) {
  struct job job;
  struct reply reply;
  FREED_BY(text_free) struct text text = {0};
  job_open_inline(&job, &session->warm);
  job_send(&job, &(struct message){.kind = MESSAGE_SERVE}, 1);
  bool is_warm = job_next(&job, clock_seconds() + WARM_UP_SECONDS, session->cancel, &reply,
                          &text) == JOB_REPLIED;
  job_close(&job);
  return is_warm;
}

// Returns with the lock held.
static void lock_loaded_server(struct session *session) {
  pthread_mutex_lock(&session->lock);
  if (!fork_server_is_alive(&session->loaded))
    reload(session, NULL); // a failure shows in the job that follows
}

void session_start_job(struct session *session, enum child_use use, const struct message *message,
                       struct job *job) {
  struct idle_children *home =
      use == CHILD_REUSED && is_small(&session->module) ? &session->idle : NULL;
  if (job_resume(job, home, 0)) {
    send_module(session, job, 2, message);
    return;
  }
  lock_loaded_server(session);
  job_fork(job, &session->loaded, home, 0);
  pthread_mutex_unlock(&session->lock);
  job_send(job, message, 1);
}

bool session_list(struct session *session, unsigned edit, struct site_listing *listing) {
  struct reply reply;
  enum job_event event = JOB_GONE;
  for (int attempt = 0; attempt < ATTEMPTS && event == JOB_GONE; attempt++) {
    struct job job;
    lock_loaded_server(session);
    job_open_inline(&job, &session->loaded);
    pthread_mutex_unlock(&session->lock);
    job_send(&job, &(struct message){MESSAGE_LIST_SITES, .edit = edit}, 1);
    event = job_next(&job, 0, session->cancel, &reply, &listing->reply);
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

bool session_write(struct session *session, enum module_format format, struct text *written) {
  struct site_range only = {0, 1};
  struct message message = {format == FORMAT_TEXT ? MESSAGE_EDIT : MESSAGE_WRITE_BITCODE,
                            .edit = PASS_reprint, .bytes = {(char *)&only, sizeof only, 0}};
  struct job job;
  struct reply reply;
  session_start_job(session, CHILD_FRESH, &message, &job);
  bool ok = job_next(&job, 0, session->cancel, &reply, written) == JOB_REPLIED &&
            reply.kind != REPLY_PROBLEM && written->length;
  job_close(&job);
  return ok;
}

bool session_convert(const struct engine_setup *setup, const struct text *module,
                     enum module_format format, struct text *written) {
  FREED_BY(session_close) struct session session = {.setup = *setup};
  return session_load(&session, &(struct session_module){.bytes = *module}, NULL) &&
         session_write(&session, format, written);
}

void session_rest(struct session *session) {
  idle_children_dismiss(&session->idle);
  fork_server_close(&session->loaded);
  fork_server_close(&session->warm);
  fork_server_close(&session->configured);
}

void session_close(struct session *session) {
  session_rest(session);
  text_free(&session->details);
  *session = (struct session){0};
}
