#include "diagnostics/classify.h"

#include "diagnostics/first_error.h"
#include "diagnostics/stack_dump.h"
#include "protocol/guards.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// For a wrapper script that turns every failure into one status. LLVM dumps its stack only for a
// signal, and the shell may have named that.
static int hidden_signal(const char *printed) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
  const char *dump = printed ? strstr(printed, "Stack dump") : NULL;
  for (size_t i = 0; dump && i < COUNT_OF(signals); i++)
    if (strstr(dump, sigdescr_np(signals[i])))
      return signals[i];
  return !dump ? 0 : strstr(dump, " abort ") || strstr(dump, "(abort+") ? SIGABRT : SIGSEGV;
}

// The signal that ended the run, or 0. A wrapper script passes it on as an exit status.
static int signal_of(const struct process_result *result) {
  if (result->kind != PROCESS_EXITED)
    return result->kind == PROCESS_SIGNALLED ? result->code : 0;
  return result->code > 128 && result->code < 128 + 32 ? result->code - 128
                                                       : hidden_signal(result->diagnostics.data);
}

static bool was_stopped(const struct process_result *result) {
  int signal = signal_of(result);
  return result->kind == PROCESS_NOT_RUN || signal == SIGKILL || signal == SIGINT ||
         signal == SIGTERM || signal == SIGHUP || signal == SIGXFSZ || signal == SIGXCPU;
}

// For a run that ended without a word of explanation.
static bool read_silent_end(const struct process_result *result, const struct stack_dump *stack,
                            struct failure *failure) {
  int signal = signal_of(result);
  if (result->kind == PROCESS_TIMED_OUT) {
    failure->kind = FAILURE_HANG;
    failure->signature = xstrdup("hang");
  } else if (signal == SIGSEGV) {
    failure->kind = stack->overflowed ? FAILURE_STACK_OVERFLOW : FAILURE_SEGFAULT;
    failure->signature = xstrdup(stack->overflowed ? "stack overflow" : "segfault");
  } else if (signal) {
    const char *name = sigabbrev_np(signal);
    failure->kind = FAILURE_SIGNAL;
    failure->signature = name ? xformat("SIG%s", name) : xformat("signal %d", signal);
  } else {
    return false;
  }
  failure->guards = GUARD_OPERATIONS;
  return true;
}

// `pass` may be NULL. The new pass manager prints it with parameters, which differ between
// releases.
static char *with_place(const char *what, const char *pass, const struct list *frames) {
  struct text place = {0};
  text_add(&place, what);
  if (pass)
    text_format(&place, " in %.*s", (int)strcspn(pass, "<"), pass);
  for (size_t i = 0; i < frames->count; i++)
    text_format(&place, "%s%s", i ? ", from " : ": ", frames->items[i]);
  return text_take(&place);
}

static void add_crash_place(struct failure *failure, const struct stack_dump *stack,
                            const struct location *location) {
  FREED char *what = failure->signature;
  failure->family = with_place(what, stack->pass, &(struct list){0});
  failure->signature = with_place(what, stack->pass, &location->names);
  bool passed_for_overflow = failure->kind == FAILURE_SEGFAULT && stack->was_not_walked;
  failure->former_signature = with_place(passed_for_overflow ? "stack overflow" : what,
                                         stack->printed_pass, &location->names);
  failure->detail = location->offsets;
}

// Only its callers tell the bugs behind a shared assertion apart; with their names it is not weak.
static void add_assertion_place(struct failure *failure, const struct stack_dump *stack) {
  enum { CONDITION_BYTES = 260 }; // so that a long one leaves room for the place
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

// After an error diagnostic the compiler goes on, and may die of something else.
static bool failed_again(const struct process_result *result, size_t rest) {
  static const char *const marks[] = {"LLVM ERROR: ", ": Assertion ", "UNREACHABLE executed"};
  const struct text *diagnostics = &result->diagnostics;
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    if (memmem(diagnostics->data + rest, diagnostics->length - rest, marks[i], strlen(marks[i])))
      return true;
  return result->kind == PROCESS_TIMED_OUT || (signal_of(result) && signal_of(result) != SIGABRT);
}

// An engine prints no frames for its own abort; those of a hang or an overflow are chance.
static bool frames_tell(const struct process_result *result, enum failure_kind kind) {
  return kind == FAILURE_SEGFAULT || (kind == FAILURE_SIGNAL && signal_of(result) != SIGABRT);
}

bool failure_read(const struct process_result *result, struct failure *failure) {
  *failure = (struct failure){0};
  if (was_stopped(result) || process_succeeded(result))
    return false;
  const struct text *diagnostics = &result->diagnostics;
  size_t rest = 0;
  enum first_error first_error = first_error_read(diagnostics, failure, &rest);
  // The signal that ends a hang may come in the midst of malloc, which the stack dump then calls.
  if (first_error == FIRST_ERROR_HEAP_CHECK && result->kind == PROCESS_TIMED_OUT) {
    failure_free(failure);
    first_error = FIRST_ERROR_NONE;
    rest = 0;
  }
  FREED_BY(stack_dump_free) struct stack_dump stack = {0};
  if (diagnostics->data && diagnostics->length &&
      !(first_error == FIRST_ERROR_ERROR && failed_again(result, rest)))
    stack = stack_dump_read(diagnostics->data + rest, diagnostics->length - rest,
                            first_error == FIRST_ERROR_ASSERTION ? failure->message : "");

  bool failed = first_error != FIRST_ERROR_BAD_INPUT;
  if (first_error == FIRST_ERROR_NONE)
    failed = read_silent_end(result, &stack, failure);
  else if (first_error == FIRST_ERROR_BROKEN_MODULE)
    failed = stack.pass || stack.in_pass_manager;

  if (failed) {
    if (first_error == FIRST_ERROR_ASSERTION)
      add_assertion_place(failure, &stack);
    if (first_error == FIRST_ERROR_NONE || first_error == FIRST_ERROR_CRASH ||
        first_error == FIRST_ERROR_HEAP_CHECK)
      add_crash_place(failure, &stack,
                      frames_tell(result, failure->kind) ? &stack.top : &(struct location){0});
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
      "*: for the -*", // a bad value
      "*run-pass * is not registered*",
      "*\" pass is not registered*",
      "*unknown pass*", // of opt's -passes
      "*is no longer supported*",
      "*via module flags*", // flags that a release has retired
  };
  return MATCHES_ANY(complaints, line);
}

bool classify_run(const struct process_result *result, struct failure *failure,
                  struct problem *problem) {
  const char *printed = result->diagnostics.data ? result->diagnostics.data : "";
  int signal = signal_of(result);
  if (was_stopped(result))
    return FAIL_WITH(problem, PROBLEM_NOT_RUN, "the test could not run: %s",
                     signal == SIGXFSZ || signal == SIGXCPU ? sigdescr_np(signal)
                     : *printed                             ? printed
                                                            : "it was killed");
  // llc goes on after an unknown GPU, and what it does then means nothing.
  bool is_unknown_gpu = strstr(printed, "is not a recognized processor");
  if (!is_unknown_gpu && (failure_read(result, failure) || process_succeeded(result)))
    return failure->signature;
  char *line = *printed ? xstrndup(printed, strcspn(printed, "\n"))
                        : xformat("ended with status %d and no message", result->code);
  return problem_set(problem, line_blames_flag(line) ? PROBLEM_BAD_FLAG : PROBLEM_UNREADABLE, line);
}
