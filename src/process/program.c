#include "process/program.h"

#include "process/system_limits.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  STREAM_LIMIT = 64 << 20,
  BLOCK_SIZE = 1 << 16,
  LONGEST_POLL_MS = 60000,
  LAST_WORDS_MS = 200
};

// The two ends of a pipe are neighbours, the read end first.
enum descriptor {
  INPUT,
  OUTPUT_READ,
  OUTPUT_WRITE,
  ERRORS_READ,
  ERRORS_WRITE,
  REFUSAL_READ, // carries errno if the program cannot be started
  REFUSAL_WRITE,
  LIFELINE_READ, // the kernel kills the child's group when the last write end closes
  LIFELINE_WRITE,
  EXIT_EVENT,
  DESCRIPTOR_COUNT,
};

struct child {
  const struct program *program;
  char *path;
  struct list environment;
  rlim_t data_limit; // in bytes; 0: none
  int descriptors[DESCRIPTOR_COUNT];
  pid_t pid;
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

// A relative path is relative to our folder, not to the one that the child moves to.
static char *locate(const struct program *program) {
  const char *name = program->arguments[0];
  char *path = strchr(name, '/') ? xstrdup(name) : program_find(name);
  FREED char *here = path && *path != '/' && program->folder ? getcwd(NULL, 0) : NULL;
  if (here)
    replace_string(&path, xformat("%s/%s", here, path));
  return path;
}

static void set_variable(struct list *environment, const char *name, const char *value) {
  FREED char *prefix = xformat("%s=", name);
  for (size_t i = environment->count; i--;)
    if (starts_with(environment->items[i], prefix))
      list_remove(environment, i);
  list_adopt(environment, xformat("%s%s", prefix, value));
}

// Moved above the standard streams, in case we were started with one of them closed.
static bool hold(struct child *child, enum descriptor slot, int descriptor) {
  bool is_standard = descriptor >= 0 && descriptor <= STDERR_FILENO;
  child->descriptors[slot] = is_standard ? fcntl(descriptor, F_DUPFD_CLOEXEC, 3) : descriptor;
  if (is_standard)
    close(descriptor);
  return child->descriptors[slot] >= 0;
}

static bool hold_pipe(struct child *child, enum descriptor read_end) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  bool ok = hold(child, read_end, ends[0]);
  return hold(child, read_end + 1, ends[1]) && ok;
}

static bool hold_null(struct child *child, enum descriptor slot) {
  return hold(child, slot, open("/dev/null", O_RDWR | O_CLOEXEC));
}

// A file in memory, where a pipe would have to be fed for as long as the child reads.
static bool hold_input(struct child *child, const struct text *input) {
  return hold(child, INPUT, memfd_create("input", MFD_CLOEXEC)) &&
         file_write_all(child->descriptors[INPUT], input->data, input->length) &&
         lseek(child->descriptors[INPUT], 0, SEEK_SET) == 0;
}

static void release(struct child *child, enum descriptor slot) {
  if (child->descriptors[slot] >= 0)
    close(child->descriptors[slot]);
  child->descriptors[slot] = -1;
}

static bool open_descriptors(struct child *child) {
  const struct program *program = child->program;
  bool has_input = program->input ? hold_input(child, program->input)
                   : program->input_descriptor
                       ? hold(child, INPUT, fcntl(*program->input_descriptor, F_DUPFD_CLOEXEC, 0))
                       : hold_null(child, INPUT);
  return has_input &&
         (program->wants_output ? hold_pipe(child, OUTPUT_READ) : hold_null(child, OUTPUT_WRITE)) &&
         hold_pipe(child, ERRORS_READ) && hold_pipe(child, REFUSAL_READ) &&
         hold_pipe(child, LIFELINE_READ) && hold(child, EXIT_EVENT, eventfd(0, EFD_CLOEXEC));
}

static bool lower_limit(int resource, rlim_t value) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0)
    return false;
  limit.rlim_cur = limit.rlim_max = value < limit.rlim_max ? value : limit.rlim_max;
  return setrlimit(resource, &limit) == 0;
}

// The death signal reaches only the child, but also one that closes what it inherits.
static bool tie_to_parent(int lifeline) {
  return setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
         fcntl(lifeline, F_SETOWN, -getpid()) == 0 && fcntl(lifeline, F_SETSIG, SIGKILL) == 0 &&
         fcntl(lifeline, F_SETFL, O_ASYNC) == 0 && fcntl(lifeline, F_SETFD, 0) == 0;
}

// Runs on the parent's memory: nothing but system calls may happen here.
__attribute__((noreturn, noinline)) static void become_program(const struct child *child) {
  const int *descriptors = child->descriptors;
  const struct sigaction by_default = {.sa_handler = SIG_DFL};
  for (int number = 1; number < NSIG; number++)
    sigaction(number, &by_default, NULL);
  sigset_t none;
  sigemptyset(&none);
  // A core limit of one byte also stops dumps that are piped to a collector, which 0 does not.
  if (tie_to_parent(descriptors[LIFELINE_READ]) && lower_limit(RLIMIT_CORE, 1) &&
      dup2(descriptors[INPUT], STDIN_FILENO) >= 0 &&
      dup2(descriptors[OUTPUT_WRITE], STDOUT_FILENO) >= 0 &&
      dup2(descriptors[ERRORS_WRITE], STDERR_FILENO) >= 0 &&
      (!child->program->folder || chdir(child->program->folder) == 0) &&
      (!child->data_limit || lower_limit(RLIMIT_DATA, child->data_limit)) &&
      sigprocmask(SIG_SETMASK, &none, NULL) == 0)
    execve(child->path, child->program->arguments,
           child->environment.count ? child->environment.items : environ);
  int reason = errno;
  (void)!write(descriptors[REFUSAL_WRITE], &reason, sizeof reason);
  _exit(127);
}

// posix_spawn() cannot set limits, and fork() would copy the page tables of every module we hold.
__attribute__((noinline)) static pid_t spawn(const struct child *child) {
  pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
  if (pid == 0)
    become_program(child); // NOLINT(clang-analyzer-unix.Vfork)
  return pid;
}

// Returns 0 or an error number.
static int start(struct child *child) {
  if (!open_descriptors(child))
    return errno;
  // None of our signal handlers may run in the child.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  child->pid = spawn(child);
  int reason = child->pid < 0 ? errno : 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  static const enum descriptor childs_own[] = {INPUT, OUTPUT_WRITE, ERRORS_WRITE, REFUSAL_WRITE,
                                               LIFELINE_READ};
  for (size_t i = 0; i < COUNT_OF(childs_own); i++)
    release(child, childs_own[i]);
  (void)!TEMP_FAILURE_RETRY(read(child->descriptors[REFUSAL_READ], &reason, sizeof reason));
  return reason;
}

// Makes the child's exit something to poll for; its pipes may close earlier, or never. The child
// stays a zombie, so that the number of its group is not given to another before we kill it.
static void *announce_exit(void *argument) {
  const struct child *child = argument;
  siginfo_t info;
  (void)TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOWAIT));
  eventfd_write(child->descriptors[EXIT_EVENT], 1);
  return NULL;
}

// A flood loses its middle: the first error is near the start, and a crash at the end.
static void keep_bounded(struct text *stream, const char *bytes, size_t length) {
  if (stream->length + length > STREAM_LIMIT) {
    size_t head = STREAM_LIMIT / 2, tail = STREAM_LIMIT / 8;
    memmove(stream->data + head, stream->data + stream->length - tail, tail);
    text_truncate(stream, head + tail);
  }
  text_append(stream, bytes, length);
}

static size_t read_block(struct child *child, enum descriptor slot, struct text *stream) {
  char block[BLOCK_SIZE];
  ssize_t length = TEMP_FAILURE_RETRY(read(child->descriptors[slot], block, sizeof block));
  if (length <= 0) {
    release(child, slot);
    return 0;
  }
  keep_bounded(stream, block, (size_t)length);
  return (size_t)length;
}

// Only what is there now: a process that left the group may hold the pipe open for ever.
static void read_rest(struct child *child, enum descriptor slot, struct text *stream) {
  int waiting = 0;
  if (child->descriptors[slot] >= 0 && ioctl(child->descriptors[slot], FIONREAD, &waiting) == 0)
    while (waiting > 0 && child->descriptors[slot] >= 0)
      waiting -= (int)read_block(child, slot, stream);
}

enum collect_until { UNTIL_EXIT, UNTIL_ERRORS_CLOSE };

// Returns PROCESS_EXITED once that has happened, or the reason for giving up. A deadline of 0 is
// none.
static enum process_end collect(struct child *child, double deadline, enum collect_until until,
                                struct process_result *result) {
  bool to_the_end = until == UNTIL_ERRORS_CLOSE;
  while (!cancel_is_fired(child->program->cancel)) {
    double left_ms = deadline > 0 ? (deadline - clock_seconds()) * 1000 : LONGEST_POLL_MS;
    struct pollfd watched[] = {
        {.fd = child->descriptors[OUTPUT_READ], .events = POLLIN},
        {.fd = child->descriptors[ERRORS_READ], .events = POLLIN},
        {.fd = to_the_end ? -1 : child->descriptors[EXIT_EVENT], .events = POLLIN},
        {.fd = child->program->cancel ? child->program->cancel->descriptor : -1, .events = POLLIN},
    };
    int wait_ms = left_ms >= LONGEST_POLL_MS ? LONGEST_POLL_MS : (int)left_ms + 1;
    poll(watched, COUNT_OF(watched), left_ms > 0 ? wait_ms : 0);
    if (watched[0].revents)
      read_block(child, OUTPUT_READ, &result->output);
    if (watched[1].revents)
      read_block(child, ERRORS_READ, &result->diagnostics);
    if (watched[1].revents && !to_the_end && child->program->has_said_enough &&
        child->program->has_said_enough(&result->diagnostics)) {
      result->code = SIGABRT;
      return PROCESS_SIGNALLED;
    }
    if (to_the_end ? child->descriptors[ERRORS_READ] < 0 : watched[2].revents != 0)
      return PROCESS_EXITED;
    if (left_ms <= 0)
      return PROCESS_TIMED_OUT;
  }
  return PROCESS_NOT_RUN;
}

static void signal_all(const struct child *child, int number) {
  if (getpgid(child->pid) != child->pid)
    kill(child->pid, number);
  kill(-child->pid, number);
}

// Returns 0 or an error number. Either way, the child is killed and ready to be reaped.
static int supervise(struct child *child, struct process_result *result) {
  pthread_t waiter;
  int reason = pthread_create(&waiter, NULL, announce_exit, child);
  double timeout = child->program->timeout_seconds;
  if (!reason)
    result->kind = collect(child, timeout > 0 ? clock_seconds() + timeout : 0, UNTIL_EXIT, result);
  if (result->kind == PROCESS_TIMED_OUT) {
    // An LLVM tool answers with the pass that it is stuck in.
    signal_all(child, SIGABRT);
    collect(child, clock_seconds() + LAST_WORDS_MS / 1000.0, UNTIL_ERRORS_CLOSE, result);
  }
  signal_all(child, SIGKILL);
  if (!reason)
    pthread_join(waiter, NULL);
  read_rest(child, OUTPUT_READ, &result->output);
  read_rest(child, ERRORS_READ, &result->diagnostics);
  return reason;
}

static void reap(const struct child *child, struct process_result *result) {
  int status = 0;
  bool known = TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0)) == child->pid;
  if (result->kind != PROCESS_EXITED)
    return;
  result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status))
    result->kind = PROCESS_SIGNALLED;
  if (!known || (WIFSIGNALED(status) && result->code == SIGKILL)) {
    result->kind = PROCESS_NOT_RUN;
    text_format(&result->diagnostics, "%s: %s\n", child->path,
                known ? "was killed from outside, perhaps for lack of memory"
                      : "its exit status is lost, because SIGCHLD is ignored");
  }
}

static void run_once(struct child *child, struct process_result *result) {
  double started = clock_seconds();
  *result = (struct process_result){.kind = PROCESS_NOT_RUN};
  text_add(&result->diagnostics, "");
  text_add(&result->output, "");
  if (cancel_is_fired(child->program->cancel))
    return;
  child->pid = -1;
  for (enum descriptor slot = 0; slot < DESCRIPTOR_COUNT; slot++)
    child->descriptors[slot] = -1;
  int reason = child->path ? start(child) : ENOENT;
  if (!reason)
    reason = supervise(child, result);
  if (child->pid > 0)
    reap(child, result);
  FREED char *why = system_limit_describe(reason);
  if (reason)
    text_format(&result->diagnostics, "cannot run %s: %s\n", child->program->arguments[0], why);
  for (enum descriptor slot = 0; slot < DESCRIPTOR_COUNT; slot++)
    release(child, slot);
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

static void leave_limit_to_sanitizer(struct child *child) {
  static const char *const variables[] = {"ASAN_OPTIONS", "MSAN_OPTIONS", "TSAN_OPTIONS"};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *users = getenv(variables[i]);
    FREED char *options =
        xformat("hard_rss_limit_mb=%zu:%s", child->program->memory_limit_mb, users ? users : "");
    set_variable(&child->environment, variables[i], options);
  }
  child->data_limit = 0;
}

struct process_result program_run(const struct program *program) {
  struct process_result result;
  struct child child = {.program = program,
                        .path = locate(program),
                        .data_limit = (rlim_t)program->memory_limit_mb << 20};
  for (char **variable = environ; *variable; variable++)
    list_add(&child.environment, *variable);
  if (!program->symbolize)
    set_variable(&child.environment, "LLVM_DISABLE_SYMBOLIZATION", "1");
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
