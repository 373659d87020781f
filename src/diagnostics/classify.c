#include "diagnostics/classify.h"

#include "diagnostics/first_error.h"
#include "diagnostics/stack_dump.h"
#include "protocol/guards.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// Guesses the signal behind a wrapper script that turns every failure into one exit status, or
// returns 0. LLVM dumps its stack only on a signal, and the shell may have printed the signal's
// name.
static int hidden_signal(const char *printed) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
  const char *dump = printed ? strstr(printed, "Stack dump") : NULL;
  for (size_t i = 0; dump && i < COUNT_OF(signals); i++)
    if (strstr(dump, strsignal(signals[i])))
      return signals[i];
  return !dump ? 0 : strstr(dump, " abort ") || strstr(dump, "(abort+") ? SIGABRT : SIGSEGV;
}

// Returns the signal that ended the run, or 0. A wrapper script passes a signal on as the exit
// status 128 + N.
static int signal_of(const struct process_result *result) {
  if (result->kind != PROCESS_EXITED)
    return result->kind == PROCESS_SIGNALLED ? result->code : 0;
  return result->code > 128 && result->code < 128 + 32 ? result->code - 128
                                                       : hidden_signal(result->diagnostics.data);
}

// Whether the compiler never ran, or was ended from outside or by a resource limit.
static bool was_stopped(const struct process_result *result) {
  int signal = signal_of(result);
  return result->kind == PROCESS_NOT_RUN || signal == SIGKILL || signal == SIGINT ||
         signal == SIGTERM || signal == SIGHUP || signal == SIGXFSZ || signal == SIGXCPU;
}

// Returns "ABRT" for SIGABRT, or NULL for a signal that the table lacks. glibc has sigabbrev_np()
// only from release 2.32 on.
static const char *signal_name(int signal) {
#define NAME(name) [SIG##name] = #name
  static const char *const names[] = {NAME(QUIT),   NAME(ILL),  NAME(TRAP), NAME(ABRT), NAME(BUS),
                                      NAME(FPE),    NAME(USR1), NAME(USR2), NAME(PIPE), NAME(ALRM),
                                      NAME(VTALRM), NAME(PROF), NAME(POLL), NAME(PWR),  NAME(SYS)};
#undef NAME
  return (size_t)signal < COUNT_OF(names) ? names[signal] : NULL;
}

// Reads the hang or signal of a run that printed no error message. Returns false if the run ended
// in neither.
static bool read_hang_or_signal(const struct process_result *result, const struct stack_dump *stack,
                                struct failure *failure) {
  int signal = signal_of(result);
  if (result->kind == PROCESS_TIMED_OUT) {
    failure->kind = FAILURE_HANG;
    failure->signature = xstrdup("hang");
  } else if (signal == SIGSEGV) {
    failure->kind = stack->overflowed ? FAILURE_STACK_OVERFLOW : FAILURE_SEGFAULT;
    failure->signature = xstrdup(stack->overflowed ? "stack overflow" : "segfault");
  } else if (signal) {
    const char *name = signal_name(signal);
    failure->kind = FAILURE_SIGNAL;
    failure->signature = name ? xformat("SIG%s", name) : xformat("signal %d", signal);
  } else {
    return false;
  }
  // Many bugs end in the same hang or signal, so edits must not change the module's operations.
  failure->guards = GUARD_OPERATIONS;
  return true;
}

// Returns "WHAT in PASS: FRAME, from FRAME". `pass` may be NULL. The new pass manager prints a pass
// with its parameters, which are dropped because they differ between releases.
static char *with_place(const char *what, const char *pass, const struct list *frames) {
  struct text place = {0};
  text_add(&place, what);
  if (pass)
    text_format(&place, " in %.*s", (int)strcspn(pass, "<"), pass);
  for (size_t i = 0; i < frames->count; i++)
    text_format(&place, "%s%s", i ? ", from " : ": ", frames->items[i]);
  return text_take(&place);
}

// Adds the pass and the frames to the signature of a crash. The family, which groups related
// failures, gets only the pass. Frames without a name go into the detail, which is compared only
// between runs of one binary.
static void add_crash_place(struct failure *failure, const struct stack_dump *stack,
                            const struct location *location) {
  FREED char *what = failure->signature;
  failure->family = with_place(what, stack->pass, &(struct list){0});
  failure->signature = with_place(what, stack->pass, &location->names);
  failure->detail = location->offsets;
}

// Adds the pass to an assertion's signature. A shared assertion also gets its callers, as only they
// tell the bugs behind it apart. A signature that names a caller is not weak.
static void add_assertion_place(struct failure *failure, const struct stack_dump *stack) {
  enum { CONDITION_BYTES = 260 }; // A longer message is cut, to leave room for the place.
  // assertion_read() sets GUARD_OPERATIONS only for an assertion that many bugs share.
  const struct location *callers =
      failure->guards & GUARD_OPERATIONS ? &stack->callers : &(struct location){0};
  FREED char *what = xformat("%.*s%s", CONDITION_BYTES, failure->signature, stack->pass ? "," : "");
  free(failure->signature);
  failure->family = with_place(what, stack->pass, &(struct list){0});
  failure->signature = with_place(what, stack->pass, &callers->names);
  failure->detail ^= callers->offsets;
  if (callers->names.count)
    failure->guards &= ~(unsigned)GUARD_OPERATIONS;
}

// Whether the run has a second failure after the offset `rest`. The compiler goes on after an error
// diagnostic, and may die of something else.
static bool failed_again(const struct process_result *result, size_t rest) {
  static const char *const marks[] = {"LLVM ERROR: ", ": Assertion ", "UNREACHABLE executed"};
  const struct text *diagnostics = &result->diagnostics;
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    if (memmem(diagnostics->data + rest, diagnostics->length - rest, marks[i], strlen(marks[i])))
      return true;
  return result->kind == PROCESS_TIMED_OUT || (signal_of(result) && signal_of(result) != SIGABRT);
}

// Whether the top stack frames belong in the signature. An engine prints no frames for its own
// abort, and the top frames of a hang or a stack overflow are a matter of chance.
static bool signature_uses_frames(const struct process_result *result, enum failure_kind kind) {
  return kind == FAILURE_SEGFAULT || (kind == FAILURE_SIGNAL && signal_of(result) != SIGABRT);
}

// The first error message decides the kind of failure, and the stack dump after it adds the place.
// A run without such a message can still have failed by a hang or a signal.
bool failure_read(const struct process_result *result, struct failure *failure) {
  *failure = (struct failure){0};
  if (was_stopped(result) || process_succeeded(result))
    return false;
  const struct text *diagnostics = &result->diagnostics;
  size_t rest = 0;
  enum first_error first_error = first_error_read(diagnostics, failure, &rest);
  // The signal that ends a hang may interrupt malloc. The stack dump then calls malloc again, and
  // the C library reports heap corruption although the failure is the hang.
  if (first_error == FIRST_ERROR_HEAP_CHECK && result->kind == PROCESS_TIMED_OUT) {
    failure_free(failure);
    first_error = FIRST_ERROR_NONE;
    rest = 0;
  }
  // If the compiler went on after an error and failed again, the stack dump is that of the second
  // failure, and is not read.
  FREED_BY(stack_dump_free) struct stack_dump stack = {0};
  if (diagnostics->data && diagnostics->length &&
      !(first_error == FIRST_ERROR_ERROR && failed_again(result, rest)))
    stack = stack_dump_read(diagnostics->data + rest, diagnostics->length - rest,
                            first_error == FIRST_ERROR_ASSERTION ? failure->message : "");

  // Invalid IR is the compiler's fault only if a pass was running. Otherwise the input was invalid.
  bool failed = first_error != FIRST_ERROR_BAD_INPUT;
  if (first_error == FIRST_ERROR_NONE)
    failed = read_hang_or_signal(result, &stack, failure);
  else if (first_error == FIRST_ERROR_BROKEN_MODULE)
    failed = stack.pass || stack.in_pass_manager;

  if (failed) {
    // Assertions and crashes need their place in the signature. Any other message identifies its
    // failure by itself.
    if (first_error == FIRST_ERROR_ASSERTION)
      add_assertion_place(failure, &stack);
    if (first_error == FIRST_ERROR_NONE || first_error == FIRST_ERROR_CRASH ||
        first_error == FIRST_ERROR_HEAP_CHECK)
      add_crash_place(failure, &stack,
                      signature_uses_frames(result, failure->kind) ? &stack.top
                                                                   : &(struct location){0});
    if (!failure->pass && stack.pass)
      failure->pass = xstrdup(stack.pass);
    if (!failure->function && stack.function)
      failure->function = xstrdup(stack.function);
    failure_complete(failure);
  } else {
    failure_free(failure);
  }
  return failed;
}

bool line_blames_flag(const char *line) {
  static const char *const complaints[] = {
      "*Unknown command line*",
      "*: for the -*", // A flag has a bad value.
      "*run-pass * is not registered*",
      "*\" pass is not registered*",
      "*unknown pass*", // opt does not know a name in -passes.
      "*is no longer supported*",
      "*via module flags*", // This and the previous pattern match retired flags.
  };
  return MATCHES_ANY(complaints, line);
}

bool classify_run(const struct process_result *result, struct failure *failure,
                  struct problem *problem) {
  const char *printed = result->diagnostics.data ? result->diagnostics.data : "";
  int signal = signal_of(result);
  if (was_stopped(result))
    return FAIL_WITH(problem, PROBLEM_NOT_RUN, "the test could not run: %s",
                     signal == SIGXFSZ || signal == SIGXCPU ? strsignal(signal)
                     : *printed                             ? printed
                                                            : "it was killed");
  // llc goes on after it warns of an unknown GPU, but the outcome of that run means nothing.
  bool is_unknown_gpu = strstr(printed, "is not a recognized processor");
  if (!is_unknown_gpu && (failure_read(result, failure) || process_succeeded(result)))
    // The signature is NULL after a success, which makes the result false.
    return failure->signature;
  // The run neither succeeded nor showed a failure, so the compiler has refused a flag or the
  // module.
  char *line = *printed ? xstrndup(printed, strcspn(printed, "\n"))
                        : xformat("ended with status %d and no message", result->code);
  return problem_set(problem, line_blames_flag(line) ? PROBLEM_BAD_FLAG : PROBLEM_UNREADABLE, line);
}
