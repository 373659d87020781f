#include "toolchain/session.h"

#include "support/clock.h"

#include <stdlib.h>
#include <string.h>

enum {
  ATTEMPTS = 3, // The number of tries, in case a server is killed from outside.
  WARM_UP_SECONDS = 5,
  MAX_LOADS_IN_PLACE = 64, // Each load leaks a little memory in the server.
};

// Each value is the number of messages that send_module() sends for it.
enum module_parts { POLICY_ONLY = 1, POLICY_AND_MODULE = 2 };

// Sends the policy, which says what edits may do to the current module, and perhaps the module
// itself. `next_message` follows them unless it is NULL.
static void send_module(const struct session *session, struct job *job, enum module_parts parts,
                        const struct message *next_message) {
  const struct session_module *module = &session->module;
  struct list clues = {(char **)module->clues, *module->clues ? COUNT_OF(module->clues) : 0};
  struct message messages[3] = {{MESSAGE_SET_POLICY, .policy = module->policy, .strings = clues},
                                {MESSAGE_LOAD, .load = module->load, .bytes = module->bytes}};
  size_t count = parts;
  if (next_message)
    messages[count++] = *next_message;
  job_send(job, messages, count);
}

// Waits until the job's child serves, and stores the child in `server`. If the child reads a module
// that was not measured before, the module's facts and details are stored in the session.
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

// Forks a server that reads the current module. Its parent is the warm server if that is alive, and
// otherwise the server that has parsed the flags, which is started if necessary.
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
  send_module(session, &job, POLICY_AND_MODULE, &serve);
  return await_server(session, &job, &session->loaded, problem);
}

// Replaces the server that holds the module with a new one, which reads the current module.
static bool reload(struct session *session, struct problem *problem) {
  FREED_BY(problem_free) struct problem last = {0};
  fork_server_close(&session->loaded);
  session->loads_in_place = 0;
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (try_load(session, &last))
      return true;
    // Only the death of a server is worth another try. Any other problem would come again.
    if (last.kind != PROBLEM_NOT_RUN || cancel_is_fired(session->cancel))
      return problem_set(problem, last.kind, xstrdup(last.text));
  }
  return problem_set(problem, PROBLEM_NOT_RUN,
                     engine_describe_missing_reply(session->setup.engine));
}

// Whether the module is cheap to read again for each job. The driver must know its size and other
// facts already. Otherwise the engine would answer the load with them, and a job expects no such
// reply.
static bool is_small(const struct session_module *module) {
  return module->load.is_measured && module->bytes.length <= SMALL_MODULE_BYTES;
}

bool session_load(struct session *session, const struct session_module *module,
                  struct problem *problem) {
  bool is_alive = fork_server_is_alive(&session->loaded);
  // Only the user's input is loaded as not printed, so two such modules are the same. A large input
  // is worth reading only once.
  bool is_already_loaded = is_alive && !session->module.load.is_printed &&
                           !module->load.is_printed && module->bytes.length > SMALL_MODULE_BYTES &&
                           !module->policy.keeps_use_order;
  // The running server reads a small module itself, which saves forking a new server.
  bool loads_in_place = is_alive && is_small(&session->module) && is_small(module) &&
                        session->loads_in_place++ < MAX_LOADS_IN_PLACE;
  session->module = *module;
  if (!is_already_loaded && !loads_in_place)
    return reload(session, problem);
  struct job job;
  job_open_inline(&job, &session->loaded);
  send_module(session, &job, is_already_loaded ? POLICY_ONLY : POLICY_AND_MODULE, NULL);
  job_close(&job);
  return true;
}

// Some flags make LLVM crash on any function. The warm server then dies, and the configured server
// is used in its place.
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
  // The server takes this call only after its warm-up, so any reply shows that it has survived.
  job_send(&job, &(struct message){.kind = MESSAGE_SERVE}, 1);
  bool is_warm = job_next(&job, clock_seconds() + WARM_UP_SECONDS, session->cancel, &reply,
                          &text) == JOB_REPLIED;
  job_close(&job);
  return is_warm;
}

// Takes the session's lock, and restarts the server that holds the module if it has died. The
// caller releases the lock.
static void lock_loaded_server(struct session *session) {
  pthread_mutex_lock(&session->lock);
  if (!fork_server_is_alive(&session->loaded))
    reload(session, NULL); // If reloading fails, the job that follows fails too.
}

static uint64_t key_of_shortcuts(const struct shortcuts *shortcuts) {
  unsigned switches =
      shortcuts->only_verifies | shortcuts->stops_at_error << 1 | shortcuts->skips_stack_dump << 2;
  return hash_string(shortcuts->stop_after) + (shortcuts->stack_limit_kb << 3 | switches);
}

void session_start_job(struct session *session, const struct shortcuts *reuse,
                       const struct message *message, struct job *job) {
  struct idle_children *home = reuse && is_small(&session->module) ? &session->idle : NULL;
  uint64_t key = home ? key_of_shortcuts(reuse) : 0;
  // A reused child holds whatever its last job has left, so it reads the current module again.
  if (job_resume(job, home, key)) {
    send_module(session, job, POLICY_AND_MODULE, message);
    return;
  }
  lock_loaded_server(session);
  job_fork(job, &session->loaded, home, key);
  pthread_mutex_unlock(&session->lock);
  job_send(job, message, 1);
}

// Listing does not change the module, so the server does it without a fork.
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

bool session_write(struct session *session, enum encoding encoding, struct text *written) {
  // An engine prints a module only as the result of an edit. The pass `reprint` has one site, and
  // changes nothing.
  struct site_range only = {0, 1};
  struct message message = {encoding == ENCODING_TEXT ? MESSAGE_EDIT : MESSAGE_WRITE_BITCODE,
                            .edit = PASS_reprint, .bytes = {(char *)&only, sizeof only, 0}};
  struct job job;
  struct reply reply;
  session_start_job(session, NULL, &message, &job);
  bool ok = job_next(&job, 0, session->cancel, &reply, written) == JOB_REPLIED &&
            reply.kind != REPLY_PROBLEM && written->length;
  job_close(&job);
  return ok;
}

bool session_convert(const struct engine_setup *setup, const struct text *module,
                     enum encoding encoding, const struct cancel *cancel, struct text *written) {
  FREED_BY(session_close) struct session session = {.setup = *setup, .cancel = cancel};
  return session_load(&session, &(struct session_module){.bytes = *module}, NULL) &&
         session_write(&session, encoding, written);
}

void session_stop_processes(struct session *session) {
  idle_children_end(&session->idle);
  fork_server_close(&session->loaded);
  fork_server_close(&session->warm);
  fork_server_close(&session->configured);
}

void session_close(struct session *session) {
  session_stop_processes(session);
  text_free(&session->details);
  *session = (struct session){0};
}
