// A fatal signal passes through three handlers. before_llvm_handler() records the stack frames,
// LLVM's own handler prints the running pass, and after_llvm_handler() prints the frames and
// replies to the driver. Timeouts and fatal errors call abort() to take the same path.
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

// The demangler of the C++ runtime that LLVM loads. The symbol is NULL if LLVM does not export its
// runtime.
__attribute__((weak)) char *demangle(const char *name, char *buffer, size_t *length,
                                     int *status) __asm__("__cxa_demangle");

enum {
  // llc prints this many frames. The driver recognizes a stack overflow by a full trace.
  MAX_FRAMES = 256,
  // Naming a frame scans every symbol of LLVM, and a signature needs only the top few.
  FRAMES_TO_SEARCH = 16,
  FRAMES_TO_NAME = 3,
  // After an abort, this many frames are named, as only the driver knows which of them count.
  ASSERTION_FRAMES = 20,
  MAX_POSTPONEMENTS = 200,
  NULL_PAGE_BYTES = 4096,
  HANDLER_STACK_BYTES = 1 << 20,
};

static const double first_progress_seconds = 0.5, progress_interval_seconds = 2;
static const int fatal_signals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};

// The state is global because signal handlers take no context argument.
static struct {
  // The socket for replies to the driver, or -1 for none.
  int channel;
  // The module to verify when the compile ends, or NULL.
  LLVMModuleRef module;
  struct sigaction llvm_handler;
  struct reply reply;
  const char *output;
  size_t output_length;
  void *frames[MAX_FRAMES];
  // The frames before `first_frame` belong to the signal handler, and are not printed.
  int first_frame, frame_count;
  volatile bool is_unwinding;
  bool timed_out, skips_stack_dump, faults_at_null;
  bool is_ending;        // crash_end() has begun to report the current job.
  bool cannot_jump;      // crash_forbid_jump() was called for the current compile.
  bool has_jumped;       // This process has left a fatal error of LLVM by a jump.
  bool aborts_itself;    // The abort comes from this file, so its frames tell nothing.
  bool is_progress_copy; // This process is the copy that on_progress_due() has forked.
  int postponements;
  // `resume` is set by crash_resume_at(), and `recovery_point` by crash_try().
  sigjmp_buf *resume, *recovery_point;
  // The processor time at which the limits were set.
  double started;
} state = {.channel = -1};

// Sets a timer to fire once after `seconds`. Zero seconds stops the timer.
static void set_timer(int timer, double seconds) {
  time_t whole = (time_t)seconds;
  struct timeval delay = {whole, (suseconds_t)((seconds - (double)whole) * 1e6)};
  setitimer(timer, &(struct itimerval){.it_value = delay}, NULL);
}

static double processor_seconds(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

// Stops the timers and sends the reply. A child that may be reused then jumps back to wait for its
// next message, and any other process exits.
static _Noreturn void send_last_reply(void) {
  set_timer(ITIMER_REAL, 0);
  set_timer(ITIMER_PROF, 0);
  set_timer(ITIMER_VIRTUAL, 0);
  state.reply.is_reusable = state.resume != NULL;
  reply_send(state.channel, state.reply, state.output, state.output_length);
  if (state.resume)
    siglongjmp(*state.resume, 1);
  _exit(0);
}

void crash_end(enum process_end kind, int code, const char *output, size_t length) {
  // A second call means that the verifier below has crashed on what the compile left behind.
  if (state.is_ending)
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
  // Assume that the IR is broken, so that the reply says so if the verifier itself crashes.
  state.reply.ended.left_broken_ir = state.module && kind != PROCESS_TIMED_OUT;
  if (state.reply.ended.left_broken_ir)
    state.reply.ended.left_broken_ir = LLVMVerifyModule(state.module, LLVMReturnStatusAction, NULL);
  send_last_reply();
}

// Prints the recorded stack frames in LLVM's format, with symbol names only for the top frames.
static void print_frames(int signal) {
  int count = state.frame_count;
  // If the heap is damaged, this function may itself abort, and must not then print again.
  state.frame_count = 0;
  for (int i = 0, named = 0; state.first_frame + i < count; i++) {
    void *address = state.frames[state.first_frame + i];
    Dl_info where = {.dli_fname = "?"};
    // A full trace means a stack overflow, which the driver recognizes without any names.
    bool is_wanted = signal == SIGABRT
                         ? i < ASSERTION_FRAMES
                         : i < FRAMES_TO_SEARCH && named < FRAMES_TO_NAME && count < MAX_FRAMES;
    if (is_wanted && !symbol_cache_find(address, &where))
      where.dli_fname = "(error)"; // LLVM prints the same word.
    char *name = where.dli_sname && demangle ? demangle(where.dli_sname, NULL, NULL, NULL) : NULL;
    dprintf(STDERR_FILENO, "%-2d %s 0x%016zx", i, basename(where.dli_fname), (size_t)address);
    if (where.dli_sname)
      dprintf(STDERR_FILENO, " %s + %td", name ? name : where.dli_sname,
              (char *)address - (char *)where.dli_saddr);
    dprintf(STDERR_FILENO, "\n");
    named += name && strstr(name, "llvm::");
  }
}

// Prints the frames and reports the signal. A process that has had a fatal signal is never reused.
// The copy that on_progress_due() forks must not reply, as the real compile is still running.
static void after_llvm_handler(int signal) {
  state.resume = NULL;
  if (state.is_progress_copy)
    _exit(0);
  if (!state.is_ending)
    print_frames(signal);
  crash_end(state.timed_out ? PROCESS_TIMED_OUT : PROCESS_SIGNALLED, signal, NULL, 0);
}

// Records the stack frames and calls LLVM's signal handler. That handler prints the running pass,
// restores the handlers that it had replaced, and then either returns or raises the signal again.
// Both ways lead to after_llvm_handler().
static void before_llvm_handler(int signal, siginfo_t *info, void *context) {
  // A crash inside crash_try() only makes that attempt fail.
  if (state.recovery_point)
    siglongjmp(*state.recovery_point, 1);
  // After a jump to a wild address, the unwinder faults too. llc prints no frames in that case, and
  // the frames of nested handlers would be mistaken for a stack overflow.
  bool has_unwinder_failed = state.is_unwinding;
  // A fault at a null pointer does not depend on the heap, so the driver may test for it in reused
  // children.
  state.faults_at_null = !has_unwinder_failed && signal == SIGSEGV &&
                         info->si_code == SEGV_MAPERR && (uintptr_t)info->si_addr < NULL_PAGE_BYTES;
  state.resume = NULL;
  set_timer(ITIMER_VIRTUAL, 0);
  // Skip LLVM's handler if its stack dump is unwanted or unsafe. After a longjmp out of LLVM, the
  // list of running passes points into dead stack frames.
  if (state.is_ending || state.skips_stack_dump || state.has_jumped)
    after_llvm_handler(signal);
  if (!state.aborts_itself && !has_unwinder_failed) {
    state.is_unwinding = true;
    state.frame_count = backtrace(state.frames, MAX_FRAMES);
    state.is_unwinding = false;
    // The crashing code's frames start after this handler's return address.
    for (int i = 0; i < state.frame_count && !state.first_frame; i++)
      if (state.frames[i] == __builtin_return_address(0))
        state.first_frame = i + 1;
  }
  state.llvm_handler.sa_sigaction(signal, info, context);
  after_llvm_handler(signal);
}

// Aborts so that LLVM prints the running pass. No stack frames are recorded for this abort.
static _Noreturn void abort_for_stack_dump(void) {
  state.aborts_itself = true;
  abort();
}

// Sets the timer again for a moment later if its signal has interrupted the C library, and returns
// whether it did so. LLVM's stack dump calls malloc(), which must not be running already.
// `trampoline` is the return address of the timer's signal handler.
static bool postpone_if_in_libc(int timer, void *trampoline) {
  enum { HANDLER_FRAMES = 6 };
  const double moment_seconds = 0.001;
  void *frames[HANDLER_FRAMES];
  int count = backtrace(frames, HANDLER_FRAMES), i = 0;
  while (i + 1 < count && frames[i] != trampoline)
    i++;
  // The frame after the trampoline is the interrupted code. The object that `stderr` points to lies
  // in the C library, and so tells where that library is loaded.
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
  if (postpone_if_in_libc(signal == SIGALRM ? ITIMER_REAL : ITIMER_PROF,
                          __builtin_return_address(0)))
    return;
  state.timed_out = true;
  abort_for_stack_dump();
}

// Tells the driver which pass a long compile is in. LLVM names the running pass only as it dies, so
// a forked copy of this process aborts, and the copy's stack dump is sent.
static void on_progress_due(int signal) {
  (void)signal;
  int saved_errno = errno;
  if (!postpone_if_in_libc(ITIMER_VIRTUAL, __builtin_return_address(0))) {
    off_t mark = captured_stderr_mark();
    pid_t copy = fork();
    state.is_progress_copy = copy == 0;
    if (state.is_progress_copy)
      abort_for_stack_dump();
    waitpid(copy, NULL, 0);
    FREED char *dump = captured_stderr_take(mark);
    reply_send(state.channel, (struct reply){.kind = REPLY_RUNNING}, dump, strlen(dump));
    set_timer(ITIMER_VIRTUAL, progress_interval_seconds);
  }
  errno = saved_errno;
}

// Reports the status to the driver when LLVM calls exit(). The engine itself only calls _exit().
static void on_llvm_exit(int status, void *unused) {
  (void)unused;
  state.resume = NULL;
  crash_end(PROCESS_EXITED, status, NULL, 0);
}

// A real abort prints the stack dump, which names the pass and the function. The error message
// alone may name neither.
void crash_abort(void) {
  // A request that skips the stack dump needs no real abort. crash_end() can then jump out of LLVM,
  // and the child is reused.
  if (!state.skips_stack_dump || state.cannot_jump)
    abort_for_stack_dump();
  state.has_jumped = true;
  crash_end(PROCESS_SIGNALLED, SIGABRT, NULL, 0);
}

void crash_report_failed_fork(void) {
  reply_send(state.channel, (struct reply){REPLY_NOT_FORKED, .count = (uint64_t)errno}, "", 0);
  _exit(0);
}

void crash_fatal_error(const char *reason) {
  dprintf(STDERR_FILENO, "LLVM ERROR: %s\n", reason);
  crash_abort();
}

static void install_handler(int signal, struct sigaction action, struct sigaction *old) {
  action.sa_flags |= SA_ONSTACK | SA_NODEFER;
  sigaction(signal, &action, old);
}

void crash_install(void) {
  // The handlers need a stack of their own to report a stack overflow.
  static char handler_stack[HANDLER_STACK_BYTES];
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  // Load the unwinder here, as loading it in a signal handler is unsafe.
  backtrace(state.frames, 1);
  // The cache is created before any fork, so that all children share the names of stack frames.
  symbol_cache_create();
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

  // The order matters. LLVM saves after_llvm_handler() as the handler to restore, and
  // before_llvm_handler() then displaces LLVM's handler and saves it in turn.
  for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
    install_handler(fatal_signals[i], (struct sigaction){.sa_handler = after_llvm_handler}, NULL);
  LLVMEnablePrettyStackTrace();
  for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
    install_handler(fatal_signals[i],
                    (struct sigaction){.sa_sigaction = before_llvm_handler, .sa_flags = SA_SIGINFO},
                    &state.llvm_handler);
  // LLVM handles these signals too, but a process that is told to stop has not crashed.
  static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU};
  for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
    signal(stop_signals[i], SIG_DFL);
  // A write beyond the limit on file size should only fail, and not pass for a crash of LLVM.
  signal(SIGXFSZ, SIG_IGN);
  // The timers' handlers call functions that are not async-signal-safe, so they avoid running while
  // the C library is interrupted; see postpone_if_in_libc().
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

bool crash_try(bool (*attempt)(void *context), void *context) {
  sigjmp_buf recovery_point;
  volatile bool succeeded = false;
  state.recovery_point = &recovery_point;
  if (!sigsetjmp(recovery_point, 0))
    succeeded = attempt(context);
  state.recovery_point = NULL;
  // A fatal error of the attempt must not hide the frames of a later crash.
  state.aborts_itself = false;
  return succeeded;
}

void crash_forbid_jump(void) {
  state.cannot_jump = true;
}

void crash_verify_at_end(LLVMModuleRef module) {
  state.module = module;
}

void crash_set_limits(const struct compile_message *request) {
  state.skips_stack_dump = request->shortcuts.skips_stack_dump;
  state.started = processor_seconds();
  set_timer(ITIMER_REAL, request->limits.timeout_seconds);
  set_timer(ITIMER_PROF, request->limits.processor_seconds);
  set_timer(ITIMER_VIRTUAL, request->reports_progress ? first_progress_seconds : 0);
// A sanitizer's shadow memory alone exceeds any memory limit.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  rlim_t memory = request->limits.memory_mb << 20;
  if (memory)
    setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory});
#endif
  rlim_t stack = request->shortcuts.stack_limit_kb << 10;
  if (stack)
    setrlimit(RLIMIT_STACK, &(struct rlimit){stack, stack});
}
