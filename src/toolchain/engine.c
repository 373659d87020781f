#include "toolchain/engine.h"

#include "process/server_process.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/command_flags.h"
#include "syntax/triple.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_IDLE_CHILDREN = 16 };

struct engine *engine_create(struct installation *installation, char *path) {
  struct engine *engine = xcalloc(1, sizeof *engine);
  *engine = (struct engine){.installation = *installation,
                            .path = path,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .complaints = -1,
                            .idle.limit = MAX_IDLE_CHILDREN};
  *installation = (struct installation){0};
  return engine;
}

void engine_hang_up(struct engine *engine) {
  idle_children_end(&engine->idle);
  fork_server_close(&engine->warm);
  if (engine->root.is_open)
    shutdown(engine->root.control, SHUT_WR);
}

static void reap_root(struct engine *engine) {
  server_process_end(atomic_exchange(&engine->process, 0), engine->root.control);
  fork_server_close(&engine->root);
}

void engine_free(struct engine *engine) {
  reap_root(engine);
  if (engine->complaints >= 0)
    close(engine->complaints);
  installation_free(&engine->installation);
  free(engine->path);
  free(engine->shared_object);
  free(engine);
}

// The build leaves the compiler's first error beside an engine that it could not make.
char *engine_describe_absence(const struct engine *engine) {
  if (access(engine->path, F_OK) == 0)
    return NULL;
  FREED char *path = xformat("%s.failed", engine->path), *error = NULL;
  FREED_BY(text_free) struct text reason = {0};
  return file_read(path, 1 << 16, &reason, &error)
             ? xformat("the engine for LLVM %s could not be built: %.*s", engine->name,
                       (int)strcspn(reason.data, "\n"), reason.data)
             : xformat("the engine for LLVM %s is missing: there is no %s", engine->name,
                       engine->path);
}

// Returns the first line that the root process has printed on standard error, or the reason why the
// process could not be spawned. Returns "" if there is neither.
static char *first_error_line(struct engine *engine) {
  char line[1024] = "";
  pthread_mutex_lock(&engine->lock);
  int reason = engine->spawn_error;
  (void)!pread(engine->complaints, line, sizeof line - 1, 0);
  pthread_mutex_unlock(&engine->lock);
  FREED char *why = error_describe(reason);
  return reason ? xformat("%s: %s", engine->path, why) : xstrndup(line, strcspn(line, "\n"));
}

// An LLVM without the AMDGPU target lacks the functions that initialize it, so the dynamic loader's
// complaint names one of them.
char *engine_describe_load_error(struct engine *engine) {
  FREED char *line = first_error_line(engine);
  return strstr(line, "LLVMInitializeAMDGPU")
             ? xstrdup("was built without the AMDGPU target")
             : xformat("cannot be loaded%s%s", *line ? ": " : "", line);
}

char *engine_describe_missing_reply(struct engine *engine) {
  char *absence = engine_describe_absence(engine);
  if (absence)
    return absence;
  FREED char *line = first_error_line(engine);
  return *line ? xformat("the engine for LLVM %s does not start: %s", engine->name, line)
               : xformat("the process that runs LLVM %s died", engine->name);
}

// Starts the root process unless it is running. The caller holds the engine's lock.
static void ensure_root(struct engine *engine) {
  if (fork_server_is_alive(&engine->root))
    return;
  reap_root(engine);
  // Standard error is kept, because the dynamic loader reports a missing library there.
  if (engine->complaints >= 0)
    close(engine->complaints);
  engine->complaints = memfd_create("complaints", MFD_CLOEXEC);
  // Only the launcher reads its arguments.
  char *arguments[] = {engine->path, engine->installation.library, engine->shared_object, NULL};
  // A host is the installation's own llc or opt. It knows nothing of the engine, which therefore
  // has to be preloaded into it.
  struct server_launch launch = {.arguments = arguments,
                                 .preload =
                                     engine->installation.host ? engine->shared_object : NULL,
                                 .errors = engine->complaints};
  pid_t process;
  int control;
  engine->spawn_error = server_process_start(&launch, &process, &control);
  engine->process = process;
  // The root needs no lifeline, because it ends when its control socket closes.
  engine->root = (struct fork_server){.is_open = control >= 0, .control = control, .lifeline = -1};
}

void engine_start(struct engine *engine) {
  pthread_mutex_lock(&engine->lock);
  ensure_root(engine);
  pthread_mutex_unlock(&engine->lock);
}

void engine_start_self_test(struct engine *engine, struct job *job) {
  engine_start(engine);
  job_fork(job, &engine->root, NULL, 0);
  job_send(job, &(struct message){.kind = MESSAGE_SELF_TEST}, 1);
}

// Returns the tool's name and the flags that LLVM keeps in global state rather than in a target
// machine, one on each line. A process can parse such flags only once.
static char *global_options(const struct engine_setup *setup) {
  static const char *const target_machine_flags[] = {"mtriple", "march", "mcpu",
                                                     "mattr",   "O",     "filetype"};
  FREED_BY(list_free) struct list options = {0};
  list_add(&options, setup->configure.tool == TOOL_OPT ? "opt" : "llc");
  list_add_all(&options, setup->flags);
  for (size_t i = 0; i < COUNT_OF(target_machine_flags); i++)
    flags_remove(&options, target_machine_flags[i]);
  return list_join(&options, "\n");
}

struct fork_server engine_warm_up(const struct fork_server *server, const char *triple,
                                  const char *gpu) {
  struct message messages[] = {
      {MESSAGE_WARM_UP, .strings = {(char *[]){(char *)triple, (char *)gpu}, 2}},
      {.kind = MESSAGE_SERVE}};
  struct job job;
  job_fork(&job, server, NULL, 0);
  job_send(&job, messages, COUNT_OF(messages));
  return job_keep_server(&job);
}

// Returns the server that should fork a child for these global options, and starts the server if
// necessary. The caller holds the engine's lock.
static const struct fork_server *server_for(struct engine *engine, const char *options) {
  ensure_root(engine);
  // LLVM chooses its register allocators at the first compile of a process, so a warm server would
  // ignore a flag that selects them.
  if (!engine->stays_warm || strstr(options, "regalloc"))
    return &engine->root;
  if (!fork_server_is_alive(&engine->warm)) {
    fork_server_close(&engine->warm);
    // The modules to come are not known yet, so the server warms up on a common GPU.
    engine->warm = engine_warm_up(&engine->root, DEFAULT_TRIPLE, "gfx900");
  }
  return &engine->warm;
}

void engine_start_job(const struct engine_setup *setup, enum child_use use,
                      const struct message *messages, size_t count, struct job *job) {
  struct engine *engine = setup->engine;
  struct idle_children *home = use == CHILD_REUSED ? &engine->idle : NULL;
  FREED char *options = global_options(setup);
  uint64_t key = hash_string(options);
  if (!job_resume(job, home, key)) {
    pthread_mutex_lock(&engine->lock);
    job_fork(job, server_for(engine, options), home, key);
    pthread_mutex_unlock(&engine->lock);
  }
  job_send(
      job,
      &(struct message){MESSAGE_CONFIGURE, .configure = setup->configure, .strings = *setup->flags},
      1);
  job_send(job, messages, count);
}

// LLVM prints the help on standard error, so the reply only tells that the child has finished.
char *engine_help_gpus(struct engine *engine, enum tool tool, const char *triple) {
  const double patience_seconds = 60;
  struct job job;
  struct reply reply;
  struct text help = {0};
  struct engine_setup setup = {engine, {.tool = tool}, &(struct list){0}};
  struct message ask = {MESSAGE_LIST_GPUS, .strings = {(char *[]){(char *)triple}, 1}};
  engine_start_job(&setup, CHILD_FRESH, &ask, 1, &job);
  job_next(&job, clock_seconds() + patience_seconds, NULL, &reply, &help);
  job_read_diagnostics(&job, &help);
  job_close(&job);
  return text_take(&help);
}
