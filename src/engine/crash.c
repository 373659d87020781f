#include "engine/crash.h"

#include "engine/captured_stderr.h"
#include "support/memory.h"
#include "support/symbol_cache.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// The C++ runtime that LLVM brings along, unless it keeps that to itself.
__attribute__((weak)) char *demangle(const char *name, char *buffer, size_t *length,
                                     int *status) __asm__("__cxa_demangle");

enum {
  MAX_FRAMES = 256, // as many as llc prints: a full trace is how a stack overflow shows
  // Naming a frame scans every symbol of LLVM, and a signature needs only the top few.
  FRAMES_TO_SEARCH = 16,
  FRAMES_TO_NAME = 3,
  ASSERTION_FRAMES = 20, // all are named: which of them count, only the driver knows
  MAX_POSTPONEMENTS = 200,
  NULL_PAGE_BYTES = 4096,
  HANDLER_STACK_BYTES = 1 << 20,
};

static const double first_progress_seconds = 0.5, progress_interval_seconds = 2;
static const int fatal_signals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};

// Signal handlers take no context.
static struct {
  int channel;
  LLVMModuleRef module;
  struct sigaction llvm_handler;
  struct reply reply;
  const char *output;
  size_t output_length;
  void *frames[MAX_FRAMES];
  int first_frame, frame_count;
  volatile bool is_unwinding;
  bool timed_out, is_ending, skips_stack_dump, cannot_jump, has_jumped, aborts_itself, is_snapshot,
      faults_at_null;
  int postponements;
  sigjmp_buf *resume, *survivor;
  double started;
} state = {.channel = -1};

// Zero stops it.
static void set_timer(int timer, double seconds) {
  time_t whole = (time_t)seconds;
  struct timeval delay = {whole, (suseconds_t)((seconds - (double)whole) * 1e6)};
  setitimer(timer, &(struct itimerval){.it_value = delay}, NULL);
}

static double processor_seconds(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

static _Noreturn void send_last_reply(void) {
  set_timer(ITIMER_REAL, 0);
  set_timer(ITIMER_PROF, 0);
  set_timer(ITIMER_VIRTUAL, 0);
  state.reply.can_go_on = state.resume != NULL;
  reply_send(state.channel, state.reply, state.output, state.output_length);
  if (state.resume)
    siglongjmp(*state.resume, 1);
  _exit(0);
}

void crash_end(enum process_end kind, int code, const char *output, size_t length) {
  if (state.is_ending) // the verifier tripped over what a crash left behind
    send_last_reply();
  state.is_ending = true;
  set_timer(ITIMER_VIRTUAL, 0);
  state.reply = (struct reply){
      REPLY_ENDED, .ended = {.kind = kind, .code = code, .faults_at_null = state.faults_at_null}};
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  state.reply.ended.peak_memory_kb = (uint64_t)usage.ru_maxrss;
  state.reply.ended.processor_seconds = processor_seconds() - state.started;
  state.output = output;
  state.output_length = length;
  // If the verifier itself crashes, this answer stands.
  state.reply.ended.left_broken_ir = state.module && kind != PROCESS_TIMED_OUT;
  if (state.reply.ended.left_broken_ir)
    state.reply.ended.left_broken_ir = LLVMVerifyModule(state.module, LLVMReturnStatusAction, NULL);
  send_last_reply();
}

static void print_frames(int signal) {
  int count = state.frame_count;
  state.frame_count = 0; // with a damaged heap, this very function may abort
  for (int i = 0, named = 0; state.first_frame + i < count; i++) {
    void *address = state.frames[state.first_frame + i];
    Dl_info where = {.dli_fname = "?"};
    bool is_wanted = signal == SIGABRT
                         ? i < ASSERTION_FRAMES
                         : i < FRAMES_TO_SEARCH && named < FRAMES_TO_NAME && count < MAX_FRAMES;
    if (is_wanted && !symbol_cache_find(address, &where))
      where.dli_fname = "(error)"; // as LLVM says
    char *name = where.dli_sname && demangle ? demangle(where.dli_sname, NULL, NULL, NULL) : NULL;
    dprintf(STDERR_FILENO, "%-2d %s 0x%016zx", i, basename(where.dli_fname), (size_t)address);
    if (where.dli_sname)
      dprintf(STDERR_FILENO, " %s + %td", name ? name : where.dli_sname,
              (char *)address - (char *)where.dli_saddr);
    dprintf(STDERR_FILENO, "\n");
    named += name && strstr(name, "llvm::");
  }
}

static void after_llvm_handler(int signal) {
  state.resume = NULL;
  if (state.is_snapshot)
    _exit(0);
  if (!state.is_ending)
    print_frames(signal);
  crash_end(state.timed_out ? PROCESS_TIMED_OUT : PROCESS_SIGNALLED, signal, NULL, 0);
}

// LLVM's handler prints the running pass, restores the handlers that it found, and then either
// returns or raises the signal again. Both ways lead to after_llvm_handler().
static void before_llvm_handler(int signal, siginfo_t *info, void *context) {
  if (state.survivor)
    siglongjmp(*state.survivor, 1);
  // After a jump to a wild address the unwinder faults too. llc then prints no frames, and those of
  // handler upon handler would pass for a stack overflow.
  bool has_unwinder_failed = state.is_unwinding;
  state.faults_at_null = !has_unwinder_failed && signal == SIGSEGV &&
                         info->si_code == SEGV_MAPERR && (uintptr_t)info->si_addr < NULL_PAGE_BYTES;
  state.resume = NULL;
  set_timer(ITIMER_VIRTUAL, 0);
  // After a jump out of LLVM, its list of running passes points into dead frames.
  if (state.is_ending || state.skips_stack_dump || state.has_jumped)
    after_llvm_handler(signal);
  if (!state.aborts_itself && !has_unwinder_failed) {
    state.is_unwinding = true;
    state.frame_count = backtrace(state.frames, MAX_FRAMES);
    state.is_unwinding = false;
    for (int i = 0; i < state.frame_count && !state.first_frame; i++)
      if (state.frames[i] == __builtin_return_address(0))
        state.first_frame = i + 1;
  }
  state.llvm_handler.sa_sigaction(signal, info, context);
  after_llvm_handler(signal);
}

static _Noreturn void abort_for_stack_dump(void) {
  state.aborts_itself = true;
  abort();
}

// LLVM's stack dump calls malloc, which must not be at work already. So a timer that comes while
// the C library runs is set again, for a moment later. `trampoline` is where its handler returns.
static bool postpone(int timer, void *trampoline) {
  enum { HANDLER_FRAMES = 6 };
  const double moment_seconds = 0.001;
  void *frames[HANDLER_FRAMES];
  int count = backtrace(frames, HANDLER_FRAMES), i = 0;
  while (i + 1 < count && frames[i] != trampoline)
    i++;
  Dl_info interrupted, library;
  if (i + 1 >= count || !dladdr(frames[i + 1], &interrupted) || !dladdr(stderr, &library) ||
      interrupted.dli_fbase != library.dli_fbase || state.postponements++ == MAX_POSTPONEMENTS) {
    state.postponements = 0;
    return false;
  }
  set_timer(timer, moment_seconds);
  return true;
}

static void on_deadline(int signal) {
  if (postpone(signal == SIGALRM ? ITIMER_REAL : ITIMER_PROF, __builtin_return_address(0)))
    return;
  state.timed_out = true;
  abort_for_stack_dump();
}

// LLVM names the running pass only as it dies, so a copy of this process dies in its place.
static void on_progress_due(int signal) {
  (void)signal;
  int saved_errno = errno;
  if (!postpone(ITIMER_VIRTUAL, __builtin_return_address(0))) {
    off_t mark = captured_stderr_mark();
    pid_t copy = fork();
    state.is_snapshot = copy == 0;
    if (state.is_snapshot)
      abort_for_stack_dump();
    waitpid(copy, NULL, 0);
    FREED char *dump = captured_stderr_take(mark);
    reply_send(state.channel, (struct reply){.kind = REPLY_RUNNING}, dump, strlen(dump));
    set_timer(ITIMER_VIRTUAL, progress_interval_seconds);
  }
  errno = saved_errno;
}

static void on_llvm_exit(int status, void *unused) {
  (void)unused;
  state.resume = NULL;
  crash_end(PROCESS_EXITED, status, NULL, 0);
}

// The stack dump names the pass and the function, which the message may not.
void crash_abort(void) {
  if (!state.skips_stack_dump || state.cannot_jump)
    abort_for_stack_dump();
  state.has_jumped = true;
  crash_end(PROCESS_SIGNALLED, SIGABRT, NULL, 0);
}

void crash_not_forked(void) {
  reply_send(state.channel, (struct reply){REPLY_NOT_FORKED, .count = (uint64_t)errno}, "", 0);
  _exit(0);
}

void crash_fatal_error(const char *reason) {
  dprintf(STDERR_FILENO, "LLVM ERROR: %s\n", reason);
  crash_abort();
}

static void handle(int signal, struct sigaction action, struct sigaction *old) {
  action.sa_flags |= SA_ONSTACK | SA_NODEFER;
  sigaction(signal, &action, old);
}

void crash_install(void) {
  static char handler_stack[HANDLER_STACK_BYTES];
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  backtrace(state.frames, 1); // loads the unwinder now, not in a handler
  symbol_cache_create();
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

  for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
    handle(fatal_signals[i], (struct sigaction){.sa_handler = after_llvm_handler}, NULL);
  LLVMEnablePrettyStackTrace();
  for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
    handle(fatal_signals[i],
           (struct sigaction){.sa_sigaction = before_llvm_handler, .sa_flags = SA_SIGINFO},
           &state.llvm_handler);
  // LLVM takes these too, but a process that is told to stop has not crashed.
  static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU};
  for (size_t i = 0; i < COUNT_OF(stops); i++)
    signal(stops[i], SIG_DFL);
  signal(SIGXFSZ, SIG_IGN);
  // These call more than a handler may, but never from within the C library; see postpone().
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_deadline, .sa_flags = SA_RESTART}, NULL);
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_deadline, .sa_flags = SA_RESTART}, NULL);
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_progress_due, .sa_flags = SA_RESTART},
            NULL);
  LLVMInstallFatalErrorHandler(crash_fatal_error);
  on_exit(on_llvm_exit, NULL);
}

void crash_reply_to(int channel) {
  state.channel = channel;
  state.resume = NULL;
  state.module = NULL;
  state.is_ending = state.cannot_jump = state.skips_stack_dump = false;
}

void crash_resume_at(sigjmp_buf *resume) {
  state.resume = resume;
}

bool crash_survive(bool (*attempt)(void *context), void *context) {
  sigjmp_buf survivor;
  volatile bool succeeded = false;
  state.survivor = &survivor;
  if (!sigsetjmp(survivor, 0))
    succeeded = attempt(context);
  state.survivor = NULL;
  return succeeded;
}

void crash_forbid_jump(void) {
  state.cannot_jump = true;
}

void crash_watch(LLVMModuleRef module) {
  state.module = module;
}

void crash_limit(const struct compile_message *request) {
  state.skips_stack_dump = request->shortcuts.skips_stack_dump;
  state.started = processor_seconds();
  set_timer(ITIMER_REAL, request->limits.timeout_seconds);
  set_timer(ITIMER_PROF, request->limits.processor_seconds);
  set_timer(ITIMER_VIRTUAL, request->reports_progress ? first_progress_seconds : 0);
// A sanitizer's shadow memory alone is past any limit.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  rlim_t memory = request->limits.memory_mb << 20;
  if (memory)
    setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory});
#endif
  rlim_t stack = request->shortcuts.stack_limit_kb << 10;
  if (stack)
    setrlimit(RLIMIT_STACK, &(struct rlimit){stack, stack});
}
