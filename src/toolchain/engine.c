#include "toolchain/engine.h"

#include "process/server_process.h"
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

void engine_init(struct engine *engine, struct installation *installation, char *path) {
  *engine = (struct engine){.installation = *installation,
                            .path = path,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .complaints = -1,
                            .idle.limit = MAX_IDLE_CHILDREN};
  *installation = (struct installation){0};
}

void engine_set_version(struct engine *engine, const char *version, const char *name) {
  engine->version = xstrdup(version);
  engine->name = xstrdup(name);
  engine->release = (int)strtol(version, NULL, 10);
}

void engine_hang_up(struct engine *engine) {
  idle_children_dismiss(&engine->idle);
  fork_server_close(&engine->warm);
  if (engine->root.is_open)
    shutdown(engine->root.control, SHUT_WR);
}

static void reap(struct engine *engine) {
  server_process_end(atomic_exchange(&engine->process, 0), engine->root.control);
  fork_server_close(&engine->root);
}

void engine_free(struct engine *engine) {
  reap(engine);
  if (engine->complaints >= 0)
    close(engine->complaints);
  installation_free(&engine->installation);
  free(engine->name);
  free(engine->version);
  free(engine->path);
  free(engine->shared_object);
}

bool engine_matches(const struct engine *engine, const char *wanted) {
  const char *rest = after_prefix(engine->name, wanted);
  return (rest && (!*rest || *rest == '.')) || file_same(engine->installation.prefix, wanted);
}

char *engine_tool(const struct engine *engine, const char *name) {
  FREED char *path = xformat("%s/%s", engine->installation.tool_folder, name);
  return access(path, X_OK) == 0 ? xstrdup(path) : NULL;
}

bool engine_is_stale(const struct engine *engine) {
  struct stat built, library;
  return !engine->shared_object && stat(engine->path, &built) == 0 &&
         stat(engine->installation.library, &library) == 0 && library.st_mtime > built.st_mtime;
}

// The build leaves the compiler's first error beside an engine that it could not make.
char *engine_absence(const struct engine *engine) {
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

// The first line that its process has printed, or why there is no process; "" if neither.
static char *first_words(struct engine *engine) {
  char said[1024] = "";
  pthread_mutex_lock(&engine->lock);
  int reason = engine->spawn_error;
  (void)!pread(engine->complaints, said, sizeof said - 1, 0);
  pthread_mutex_unlock(&engine->lock);
  FREED char *why = error_describe(reason);
  return reason ? xformat("%s: %s", engine->path, why) : xstrndup(said, strcspn(said, "\n"));
}

char *engine_complaint(struct engine *engine) {
  FREED char *said = first_words(engine);
  return strstr(said, "LLVMInitializeAMDGPU")
             ? xstrdup("was built without the AMDGPU target")
             : xformat("cannot be loaded%s%s", *said ? ": " : "", said);
}

char *engine_explain_silence(struct engine *engine) {
  char *absence = engine_absence(engine);
  if (absence)
    return absence;
  FREED char *said = first_words(engine);
  return *said ? xformat("the engine for LLVM %s does not start: %s", engine->name, said)
               : xformat("the engine for LLVM %s died", engine->name);
}

static void ensure_root(struct engine *engine) {
  if (fork_server_is_alive(&engine->root))
    return;
  reap(engine);
  // The dynamic loader tells of a missing library there.
  if (engine->complaints >= 0)
    close(engine->complaints);
  engine->complaints = memfd_create("complaints", MFD_CLOEXEC);
  // Only the launcher reads its arguments.
  char *arguments[] = {engine->path, engine->installation.library, engine->shared_object, NULL};
  struct server_launch launch = {arguments,
                                 engine->installation.host ? engine->shared_object : NULL,
                                 .errors = engine->complaints};
  pid_t process;
  int control;
  engine->spawn_error = server_process_start(&launch, &process, &control);
  engine->process = process;
  engine->root = (struct fork_server){control >= 0, control, -1};
}

void engine_wake(struct engine *engine) {
  pthread_mutex_lock(&engine->lock);
  ensure_root(engine);
  pthread_mutex_unlock(&engine->lock);
}

void engine_start_self_test(struct engine *engine, struct job *job) {
  engine_wake(engine);
  job_fork(job, &engine->root, NULL, 0);
  job_send(job, &(struct message){.kind = MESSAGE_SELF_TEST}, 1);
}

// The flags that LLVM keeps in its own global state, as opposed to a target machine's.
static char *global_options(const struct engine_setup *setup) {
  static const char *const of_machine[] = {"mtriple", "march", "mcpu", "mattr", "O", "filetype"};
  FREED_BY(list_free) struct list options = {0};
  list_add(&options, setup->configure.tool == TOOL_OPT ? "opt" : "llc");
  list_add_all(&options, setup->flags);
  for (size_t i = 0; i < COUNT_OF(of_machine); i++)
    flags_remove(&options, of_machine[i]);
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

// Call it with the lock held.
static const struct fork_server *server_for(struct engine *engine, const char *options) {
  ensure_root(engine);
  // LLVM settles on its register allocators at the first compile of a process.
  if (!engine->stays_warm || strstr(options, "regalloc"))
    return &engine->root;
  if (!fork_server_is_alive(&engine->warm)) {
    fork_server_close(&engine->warm);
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
