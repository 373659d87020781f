#include "oracle/failure.h"

#include "oracle/headline.h"
#include "oracle/lines.h"
#include "oracle/stack.h"
#include "oracle/wording.h"
#include "support/guards.h"
#include "support/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[FAILURE_KINDS] = {
    [FAILURE_CANNOT_SELECT] = "cannot-select",
    [FAILURE_LEGALIZE] = "legalize",
    [FAILURE_TRANSLATE] = "translate",
    [FAILURE_REGISTER_BANK] = "register-bank",
    [FAILURE_CALL_LOWERING] = "call-lowering",
    [FAILURE_REGISTER_ALLOCATION] = "register-allocation",
    [FAILURE_MACHINE_VERIFIER] = "machine-verifier",
    [FAILURE_IR_VERIFIER] = "ir-verifier",
    [FAILURE_ASSERTION] = "assertion",
    [FAILURE_SEGFAULT] = "segfault",
    [FAILURE_STACK_OVERFLOW] = "stack-overflow",
    [FAILURE_SIGNAL] = "signal",
    [FAILURE_OUT_OF_MEMORY] = "out-of-memory",
    [FAILURE_FATAL_ERROR] = "fatal-error",
    [FAILURE_ERROR] = "error",
    [FAILURE_HANG] = "hang",
};

static const struct field {
  size_t offset;
  size_t limit;
  bool verbatim; // it is compared with the module; the others are shown, and so kept to ASCII
} fields[] = {
    {offsetof(struct failure, signature), 512, false},
    {offsetof(struct failure, former_signature), 512, false},
    {offsetof(struct failure, title), 160, false},
    {offsetof(struct failure, family), 512, false},
    {offsetof(struct failure, message), 4096, false},
    {offsetof(struct failure, pass), 256, false},
    {offsetof(struct failure, operation), 256, false},
    {offsetof(struct failure, function), LINE_LIMIT, true},
    {offsetof(struct failure, subject), LINE_LIMIT, true},
};

static char **field_of(struct failure *failure, const struct field *field) {
  return (char **)((char *)failure + field->offset);
}

// The signal that ended the run, or 0. A wrapper script passes it on as an exit status.
static int signal_of(const struct ending *ending) {
  if (ending->kind == ENDING_SIGNALLED)
    return ending->code;
  bool passed_on = ending->kind == ENDING_EXITED && ending->code > 128 && ending->code < 128 + 32;
  return passed_on ? ending->code - 128 : 0;
}

static bool may_have_failed(const struct ending *ending) {
  int signal = signal_of(ending);
  if (signal == SIGKILL || signal == SIGINT || signal == SIGTERM || signal == SIGHUP)
    return false; // stopped from outside
  return ending->kind != ENDING_NOT_RUN && (ending->kind != ENDING_EXITED || ending->code != 0);
}

// For a run that ended without a word of explanation.
static bool read_ending(const struct ending *ending, const struct stack *stack,
                        struct failure *failure) {
  int signal = signal_of(ending);
  if (ending->kind == ENDING_TIMED_OUT) {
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

static void add_crash_place(struct failure *failure, const struct stack *stack,
                            const struct location *location) {
  char *what = failure->signature;
  failure->family = with_place(what, stack->pass, &(struct list){0});
  failure->signature = with_place(what, stack->pass, &location->names);
  failure->former_signature = with_place(what, stack->printed_pass, &location->names);
  failure->detail = location->offsets;
  free(what);
}

// Only its callers tell the bugs behind a shared assertion apart; with their names it is not weak.
static void add_assertion_place(struct failure *failure, const struct stack *stack) {
  enum { CONDITION_BYTES = 260 }; // so that a long one leaves room for the place
  const struct location *callers =
      failure->guards & GUARD_OPERATIONS ? &stack->callers : &(struct location){0};
  char *what = xformat("%.*s%s", CONDITION_BYTES, failure->signature, stack->pass ? "," : "");
  free(failure->signature);
  failure->family = with_place(what, stack->pass, &(struct list){0});
  failure->signature = with_place(what, stack->pass, &callers->names);
  failure->detail ^= callers->offsets;
  if (callers->names.count)
    failure->guards &= ~(unsigned)GUARD_OPERATIONS;
  free(what);
}

// After an error diagnostic the compiler goes on, and may die of something else.
static bool failed_again(const struct ending *ending, size_t rest) {
  static const char *const marks[] = {"LLVM ERROR: ", ": Assertion ", "UNREACHABLE executed"};
  const struct text *diagnostics = &ending->diagnostics;
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    if (memmem(diagnostics->data + rest, diagnostics->length - rest, marks[i], strlen(marks[i])))
      return true;
  return ending->kind == ENDING_TIMED_OUT || (signal_of(ending) && signal_of(ending) != SIGABRT);
}

static void tidy_field(char **string, const struct field *field) {
  char *tidy = xstrndup(*string ? *string : "", field->limit);
  for (char *next = tidy; !field->verbatim && *next; next++)
    if ((*next < ' ' || *next > '~') && *next != '\n' && *next != '\t')
      *next = '?';
  free(*string);
  *string = tidy;
}

// Without regard to case, as releases differ in their capitals.
static void make_id(char id[13], const char *signature) {
  char *folded = xstrdup(signature);
  for (char *next = folded; *next; next++)
    *next = (char)(*next >= 'A' && *next <= 'Z' ? *next - 'A' + 'a' : *next);
  uint64_t hash = hash_bytes(folded, strlen(folded));
  snprintf(id, 13, "%012" PRIx64, (hash ^ hash >> 48) & 0xffffffffffffU);
  free(folded);
}

static void complete(struct failure *failure) {
  char **like_signature[] = {&failure->title, &failure->family, &failure->message,
                             &failure->former_signature};
  for (size_t i = 0; i < COUNT_OF(like_signature); i++)
    if (!*like_signature[i])
      *like_signature[i] = xstrdup(failure->signature);
  wording_respell(&failure->signature);
  wording_respell(&failure->family);
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    tidy_field(field_of(failure, &fields[i]), &fields[i]);
  *failure->title = (char)toupper((unsigned char)*failure->title);
  failure->weak = failure->guards & GUARD_OPERATIONS;
  make_id(failure->id, failure->signature);
  make_id(failure->former_id, failure->former_signature);
  if (strcmp(failure->id, failure->former_id) == 0)
    *failure->former_id = *failure->former_signature = '\0';
}

// An engine prints no frames for its own abort; those of a hang or an overflow are chance.
static bool frames_tell(const struct ending *ending, enum failure_kind kind) {
  return kind == FAILURE_SEGFAULT || (kind == FAILURE_SIGNAL && signal_of(ending) != SIGABRT);
}

bool failure_read(const struct ending *ending, struct failure *failure) {
  *failure = (struct failure){0};
  if (!may_have_failed(ending))
    return false;
  const struct text *diagnostics = &ending->diagnostics;
  size_t rest = 0;
  enum headline headline = headline_read(diagnostics, failure, &rest);
  // The signal that ends a hang may come in the midst of malloc, which the stack dump then calls.
  if (headline == HEADLINE_HEAP_CHECK && ending->kind == ENDING_TIMED_OUT) {
    failure_free(failure);
    headline = HEADLINE_NONE;
    rest = 0;
  }
  struct stack stack = {0};
  if (diagnostics->length && !(headline == HEADLINE_ERROR && failed_again(ending, rest)))
    stack = stack_read(diagnostics->data + rest, diagnostics->length - rest,
                       headline == HEADLINE_ASSERTION ? failure->message : "");

  bool failed = headline != HEADLINE_BAD_INPUT;
  if (headline == HEADLINE_NONE)
    failed = read_ending(ending, &stack, failure);
  else if (headline == HEADLINE_BROKEN_MODULE)
    failed = stack.pass || stack.in_pass_manager;

  if (failed) {
    if (headline == HEADLINE_ASSERTION)
      add_assertion_place(failure, &stack);
    if (headline == HEADLINE_NONE || headline == HEADLINE_CRASH || headline == HEADLINE_HEAP_CHECK)
      add_crash_place(failure, &stack,
                      frames_tell(ending, failure->kind) ? &stack.top : &(struct location){0});
    if (!failure->pass && stack.pass)
      failure->pass = xstrdup(stack.pass);
    if (!failure->function && stack.function)
      failure->function = xstrdup(stack.function);
    complete(failure);
  } else {
    failure_free(failure);
  }
  stack_free(&stack);
  return failed;
}

bool failure_same(const struct failure *one, const struct failure *other) {
  return strcmp(one->id, other->id) == 0 && one->detail == other->detail;
}

bool failure_alike(const struct failure *one, const struct failure *other) {
  if (strcmp(one->id, other->id) == 0)
    return true;
  if (one->kind != other->kind)
    return false;
  // A static build exports other names than a shared one.
  if (one->kind == FAILURE_SEGFAULT || one->kind == FAILURE_SIGNAL ||
      one->kind == FAILURE_ASSERTION)
    return strcmp(one->family, other->family) == 0;
  // Not every program can be made to say where it hangs.
  return one->kind == FAILURE_HANG && (!*one->pass || !*other->pass);
}

const char *failure_kind_name(enum failure_kind kind) {
  return kind_names[kind];
}

void failure_copy(struct failure *copy, const struct failure *failure) {
  *copy = *failure;
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    char **string = field_of(copy, &fields[i]);
    *string = *string ? xstrdup(*string) : NULL;
  }
}

void failure_free(struct failure *failure) {
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    free(*field_of(failure, &fields[i]));
  *failure = (struct failure){0};
}
