#include "process/program.h"

#include "process/child.h"
#include "protocol/fork_call.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/list.h"
#include "support/memory.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT_LIMIT ((size_t)2 << 30)
enum {
  DIAGNOSTICS_LIMIT = 64 << 20,
  BLOCK_SIZE = 1 << 16,
  LONGEST_POLL_MS = 60000,
  STACK_DUMP_WAIT_MS = 200
};

static bool is_executable(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *program_find(const char *name) {
  if (strchr(name, '/'))
    return is_executable(name) ? xstrdup(name) : NULL;
  const char *search = getenv("PATH");
  FREED_BY(list_free) struct list folders = list_split(search ? search : "/usr/bin:/bin", ":");
  for (size_t i = 0; i < folders.count; i++) {
    FREED char *path = xformat("%s/%s", folders.items[i], name);
    if (is_executable(path))
      return xstrdup(path);
  }
  return NULL;
}

// Returns the path of the executable, or NULL if PATH lacks it. A relative path is relative to our
// working folder, not to the folder that the child runs in.
static char *locate(const struct program *program) {
  const char *name = program->path ? program->path : program->arguments[0];
  char *path = strchr(name, '/') ? xstrdup(name) : program_find(name);
  FREED char *here = path && *path != '/' && program->folder ? getcwd(NULL, 0) : NULL;
  if (here)
    replace_string(&path, xformat("%s/%s", here, path));
  return path;
}

void environment_set(struct list *environment, const char *variable) {
  FREED char *prefix = xstrndup(variable, strcspn(variable, "=") + 1);
  for (size_t i = environment->count; i--;)
    if (starts_with(environment->items[i], prefix))
      list_remove(environment, i);
  list_add(environment, variable);
}

// Appends one block from the pipe to the stream, and returns its size. The pipe is closed at its
// end.
static size_t read_block(struct child *child, enum descriptor slot, struct text *stream) {
  char block[BLOCK_SIZE];
  ssize_t length = TEMP_FAILURE_RETRY(read(child->descriptors[slot], block, sizeof block));
  if (length <= 0) {
    child_release(child, slot);
    return 0;
  }
  if (slot == STDOUT_READ || child->program->keeps_all_diagnostics)
    text_append(stream, block, (size_t)length);
  else
    text_append_bounded(stream, block, (size_t)length, DIAGNOSTICS_LIMIT);
  return (size_t)length;
}

// Reads only the bytes that are in the pipe already, because a process that has left the child's
// group may hold the pipe open for ever.
static void read_rest(struct child *child, enum descriptor slot, struct text *stream) {
  int waiting = 0;
  if (child->descriptors[slot] >= 0 && ioctl(child->descriptors[slot], FIONREAD, &waiting) == 0)
    while (waiting > 0 && child->descriptors[slot] >= 0)
      waiting -= (int)read_block(child, slot, stream);
}

enum collect_until { UNTIL_EXIT, UNTIL_ERRORS_CLOSE };

// Reads the child's output and diagnostics until the event that `until` names. Returns
// PROCESS_EXITED once that event has happened, or else the reason for giving up.
static enum process_end collect_output(struct child *child, double deadline,
                                       enum collect_until until, struct process_result *result) {
  bool to_the_end = until == UNTIL_ERRORS_CLOSE;
  while (!cancel_is_fired(child->program->cancel)) {
    double left_ms = (deadline - clock_seconds()) * 1000;
    struct pollfd watched[] = {
        {.fd = child->descriptors[STDOUT_READ], .events = POLLIN},
        {.fd = child->descriptors[STDERR_READ], .events = POLLIN},
        {.fd = to_the_end ? -1 : child->descriptors[EXIT_EVENT], .events = POLLIN},
        {.fd = child->program->cancel ? child->program->cancel->descriptor : -1, .events = POLLIN},
    };
    int wait_ms = left_ms >= LONGEST_POLL_MS ? LONGEST_POLL_MS : (int)left_ms + 1;
    poll(watched, COUNT_OF(watched), left_ms > 0 ? wait_ms : 0);
    if (watched[0].revents)
      read_block(child, STDOUT_READ, &result->output);
    if (watched[1].revents)
      read_block(child, STDERR_READ, &result->diagnostics);
    if (result->output.length > OUTPUT_LIMIT || result->diagnostics.length > OUTPUT_LIMIT) {
      text_truncate(&result->output, 0);
      text_truncate(&result->diagnostics, 0);
      text_format(&result->diagnostics, "%s wrote more than 2 GiB, which is the limit\n",
                  child->path);
      return PROCESS_NOT_RUN;
    }
    // The program has printed all that the caller needs, and counts as aborted without the wait.
    if (watched[1].revents && !to_the_end && child->program->may_stop_early &&
        child->program->may_stop_early(&result->diagnostics)) {
      result->code = SIGABRT;
      return PROCESS_SIGNALLED;
    }
    if (to_the_end ? child->descriptors[STDERR_READ] < 0 : watched[2].revents != 0)
      return PROCESS_EXITED;
    if (left_ms <= 0)
      return PROCESS_TIMED_OUT;
  }
  return PROCESS_NOT_RUN;
}

// Collects the child's output until the child ends or must be stopped. The child is always sent
// SIGKILL at the end, and is then ready to be reaped.
static void supervise(struct child *child, struct process_result *result) {
  double timeout = child->program->timeout_seconds;
  child_release(child, INPUT);
  child_release(child, STDOUT_WRITE);
  child_release(child, STDERR_WRITE);
  result->kind = collect_output(child, clock_seconds() + timeout, UNTIL_EXIT, result);
  if (result->kind == PROCESS_TIMED_OUT) {
    // An LLVM tool answers SIGABRT with a stack dump, which names the pass that it is stuck in.
    child->kind->signal(child, SIGABRT);
    collect_output(child, clock_seconds() + STACK_DUMP_WAIT_MS / 1000.0, UNTIL_ERRORS_CLOSE,
                   result);
  }
  child->kind->signal(child, SIGKILL);
}

// Completes the result with the child's resource usage, its last output and its exit status.
static void reap(struct child *child, struct process_result *result) {
  struct child_end end = {0};
  bool known = child->kind->reap(child, &end);
  int status = end.status;
  struct timeval used;
  timeradd(&end.usage.ru_utime, &end.usage.ru_stime, &used);
  result->processor_seconds = (double)used.tv_sec + (double)used.tv_usec / 1e6;
  result->peak_memory_kb = (uint64_t)end.usage.ru_maxrss;
  read_rest(child, STDOUT_READ, &result->output);
  read_rest(child, STDERR_READ, &result->diagnostics);
  // If we have stopped the child, its status shows only our own signal.
  if (result->kind != PROCESS_EXITED)
    return;
  result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status))
    result->kind = child->program->processor_seconds > 0 && result->code == SIGPROF
                       ? PROCESS_TIMED_OUT
                       : PROCESS_SIGNALLED;
  // The child has ended before our SIGKILL, so this one came from outside. Neither that nor a lost
  // status may pass for a failure of the program.
  if (!known || (WIFSIGNALED(status) && result->code == SIGKILL)) {
    result->kind = PROCESS_NOT_RUN;
    text_format(&result->diagnostics, "%s: %s\n", child->path,
                known ? "was killed from outside, perhaps for lack of memory"
                      : "its exit status is lost, because SIGCHLD is ignored");
  }
}

// Starts the child, supervises it to its end, and closes its descriptors.
static void run_once(struct child *child, struct process_result *result) {
  double started = clock_seconds();
  *result = (struct process_result){.kind = PROCESS_NOT_RUN};
  // Adding nothing allocates the texts, so that callers can always read them as strings.
  text_add(&result->diagnostics, "");
  text_add(&result->output, "");
  if (cancel_is_fired(child->program->cancel))
    return;

  for (enum descriptor slot = 0; slot < DESCRIPTOR_COUNT; slot++)
    child->descriptors[slot] = -1;
  int reason = !child->path                           ? ENOENT
               : child->program->timeout_seconds <= 0 ? EINVAL
               : child_open_streams(child)            ? child->kind->start(child)
                                                      : errno;
  if (!reason) {
    supervise(child, result);
    reap(child, result);
  }
  FREED char *why = error_describe(reason);
  if (reason)
    text_format(&result->diagnostics, "cannot run %s: %s\n", child->program->arguments[0], why);
  for (enum descriptor slot = 0; slot < DESCRIPTOR_COUNT; slot++)
    child_release(child, slot);
  result->seconds = clock_seconds() - started;
}

// A sanitizer reserves terabytes before main(), which RLIMIT_DATA counts though they stay unused.
static bool sanitizer_lacked_room(const struct process_result *result) {
  static const char *const complaints[] = {"Sanitizer failed to allocate",
                                           "Sanitizer can not mmap the shadow",
                                           "ReserveShadowMemoryRange failed"};
  FREED char *start = xstrndup(result->diagnostics.data, BLOCK_SIZE);
  return CONTAINS_ANY(start, complaints);
}

// Lets the child's sanitizer enforce the memory limit in place of RLIMIT_DATA.
static void leave_limit_to_sanitizer(struct child *child) {
  static const char *const variables[] = {"ASAN_OPTIONS", "MSAN_OPTIONS", "TSAN_OPTIONS"};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *user_options = getenv(variables[i]);
    FREED char *options =
        xformat("%s=hard_rss_limit_mb=%zu:%s", variables[i], child->program->memory_limit_mb,
                user_options ? user_options : "");
    environment_set(&child->environment, options);
  }
  child->data_limit = 0;
}

struct process_result program_run(const struct program *program) {
  struct process_result result;
  struct child child = {.program = program,
                        .kind = program->fork_server ? &forked_child : &spawned_child,
                        .path = locate(program),
                        .data_limit = program->memory_limit_mb << 20};
  for (char **variable = program->environment ? program->environment->items : environ;
       variable && *variable; variable++)
    list_add(&child.environment, *variable);
  FOR_ITEMS(variable, program->variables)
    environment_set(&child.environment, *variable);
  if (!program->symbolize)
    environment_set(&child.environment, "LLVM_DISABLE_SYMBOLIZATION=1");
  run_once(&child, &result);
  if (child.data_limit && sanitizer_lacked_room(&result)) {
    process_result_free(&result);
    leave_limit_to_sanitizer(&child);
    run_once(&child, &result);
  }
  list_free(&child.environment);
  free(child.path);
  return result;
}
