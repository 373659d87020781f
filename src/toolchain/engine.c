#include "toolchain/engine.h"

#include "process/system_limits.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/command_flags.h"
#include "syntax/triple.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAME, VERSION, PREFIX, TOOL_FOLDER, LIBRARY, INDEX_FIELDS };
enum { MAX_IDLE_CHILDREN = 16 };

static int compare_newest_first(const void *left, const void *right) {
  const struct engine *one = left, *other = right;
  int order = strverscmp(other->version, one->version);
  return order ? order : strcmp(one->name, other->name);
}

bool engines_load(const char *folder, struct engines *engines, char **error) {
  *engines = (struct engines){0};
  FREED char *path = xformat("%s/index", folder);
  FREED_BY(text_free) struct text index = {0};
  FREED_BY(list_free) struct list lines = {0};
  bool ok = file_read(path, 1 << 20, &index, error);
  list_add_split(&lines, ok ? index.data : "", "\n");
  for (size_t i = 0; i < lines.count; i++) {
    FREED_BY(list_free) struct list fields = list_split(lines.items[i], "\t");
    if (fields.count == INDEX_FIELDS)
      ARRAY_PUSH(*engines,
                 (struct engine){.name = xstrdup(fields.items[NAME]),
                                 .version = xstrdup(fields.items[VERSION]),
                                 .release = (int)strtol(fields.items[VERSION], NULL, 10),
                                 .prefix = xstrdup(fields.items[PREFIX]),
                                 .tool_folder = xstrdup(fields.items[TOOL_FOLDER]),
                                 .library = xstrdup(fields.items[LIBRARY]),
                                 .path = xformat("%s/engine-%s", folder, fields.items[NAME]),
                                 .complaints = -1,
                                 .idle.limit = MAX_IDLE_CHILDREN});
  }
  if (engines->count)
    qsort(engines->items, engines->count, sizeof *engines->items, compare_newest_first);
  else if (ok)
    ok = FAIL(error, "%s lists no engine", path);
  for (size_t i = 0; i < engines->count; i++)
    pthread_mutex_init(&engines->items[i].lock, NULL);
  return ok;
}

void engines_continue(void *context) {
  const struct engines *engines = context;
  for (size_t i = 0; i < engines->count; i++) {
    pid_t group = engines->items[i].process;
    if (group)
      kill(-group, SIGCONT);
  }
}

static void hang_up(struct engine *engine) {
  idle_children_dismiss(&engine->idle);
  fork_server_close(&engine->warm);
  if (engine->root.is_open)
    shutdown(engine->root.control, SHUT_WR);
}

// The root ends when all below it have, and that closes its socket. One that does not is killed.
static void reap(struct engine *engine) {
  const double patience_seconds = 1;
  pid_t root = atomic_exchange(&engine->process, 0);
  if (root &&
      cancel_wait(NULL, engine->root.control, clock_seconds() + patience_seconds) == WAIT_LATE)
    kill(-root, SIGKILL);
  if (root)
    (void)TEMP_FAILURE_RETRY(waitpid(root, NULL, 0));
  fork_server_close(&engine->root);
}

void engines_free(struct engines *engines) {
  engines_continue(engines);
  for (size_t i = 0; i < engines->count; i++)
    hang_up(&engines->items[i]);
  for (struct engine *engine = engines->items; engines->count--; engine++) {
    reap(engine);
    if (engine->complaints >= 0)
      close(engine->complaints);
    pthread_mutex_destroy(&engine->lock);
    free(engine->name);
    free(engine->version);
    free(engine->prefix);
    free(engine->tool_folder);
    free(engine->library);
    free(engine->path);
  }
  free(engines->items);
  *engines = (struct engines){0};
}

bool engine_matches(const struct engine *engine, const char *wanted) {
  const char *rest = after_prefix(engine->name, wanted);
  return (rest && (!*rest || *rest == '.')) || file_same(engine->prefix, wanted);
}

char *engine_tool(const struct engine *engine, const char *name) {
  FREED char *path = xformat("%s/%s", engine->tool_folder, name);
  return access(path, X_OK) == 0 ? xstrdup(path) : NULL;
}

bool engine_is_stale(const struct engine *engine) {
  struct stat built, library;
  return stat(engine->path, &built) == 0 && stat(engine->library, &library) == 0 &&
         library.st_mtime > built.st_mtime;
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

char *engine_explain_silence(struct engine *engine) {
  char *absence = engine_absence(engine), said[1024] = "";
  if (absence)
    return absence;
  pthread_mutex_lock(&engine->lock);
  int reason = engine->spawn_error;
  (void)!pread(engine->complaints, said, sizeof said - 1, 0);
  pthread_mutex_unlock(&engine->lock);
  FREED char *why = system_limit_describe(reason);
  if (reason)
    snprintf(said, sizeof said, "%s: %s", engine->path, why);
  return *said ? xformat("the engine for LLVM %s does not start: %.*s", engine->name,
                         (int)strcspn(said, "\n"), said)
               : xformat("the engine for LLVM %s died", engine->name);
}

// In its own process group, so that the terminal's Ctrl-C reaches only the driver.
static void spawn(struct engine *engine, int control) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // The dynamic loader tells of a missing library there.
  if (engine->complaints >= 0)
    close(engine->complaints);
  engine->complaints = memfd_create("complaints", MFD_CLOEXEC);
  posix_spawn_file_actions_adddup2(&actions, engine->complaints, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, control, ENGINE_CONTROL_DESCRIPTOR);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  // A compile spends much of its time on page faults for fresh heap, which huge pages spare it.
  FREED_BY(list_free) struct list environment = {0};
  list_add(&environment, "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=2097152");
  for (char **variable = environ; *variable; variable++)
    list_add(&environment, *variable);
  pid_t process;
  engine->spawn_error = posix_spawn(&process, engine->path, &actions, &attributes,
                                    (char *[]){engine->path, NULL}, environment.items);
  engine->process = engine->spawn_error ? 0 : process;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
}

static void ensure_root(struct engine *engine) {
  if (fork_server_is_alive(&engine->root))
    return;
  reap(engine);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
    engine->spawn_error = errno;
    return;
  }
  spawn(engine, ends[1]);
  close(ends[1]);
  engine->root = (struct fork_server){true, ends[0], -1};
}

void engine_wake(struct engine *engine) {
  pthread_mutex_lock(&engine->lock);
  ensure_root(engine);
  pthread_mutex_unlock(&engine->lock);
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
