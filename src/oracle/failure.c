#include "oracle/failure.h"

#include "oracle/headline.h"
#include "oracle/lines.h"
#include "oracle/stack.h"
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

static void add_place(struct failure *failure, const struct stack *stack, bool with_frames) {
  struct text signature = {0};
  text_add(&signature, failure->signature);
  // The new pass manager prints a pass with its parameters, which differ between releases.
  if (stack->pass)
    text_format(&signature, " in %.*s", (int)strcspn(stack->pass, "<"), stack->pass);
  failure->family = xstrdup(signature.data);
  for (size_t i = 0; with_frames && i < stack->names.count; i++)
    text_format(&signature, "%s%s", i ? ", from " : ": ", stack->names.items[i]);
  failure->frames = with_frames ? stack->offsets : 0;
  free(failure->signature);
  failure->signature = text_take(&signature);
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

static void complete(struct failure *failure) {
  char **like_signature[] = {&failure->title, &failure->family, &failure->message};
  for (size_t i = 0; i < COUNT_OF(like_signature); i++)
    if (!*like_signature[i])
      *like_signature[i] = xstrdup(failure->signature);
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    tidy_field(field_of(failure, &fields[i]), &fields[i]);
  *failure->title = (char)toupper((unsigned char)*failure->title);
  failure->weak = failure->guards & GUARD_OPERATIONS;

  // Releases differ in their capitals.
  char *folded = xstrdup(failure->signature);
  for (char *next = folded; *next; next++)
    *next = (char)(*next >= 'A' && *next <= 'Z' ? *next - 'A' + 'a' : *next);
  uint64_t hash = hash_bytes(folded, strlen(folded));
  snprintf(failure->id, sizeof failure->id, "%012" PRIx64, (hash ^ hash >> 48) & 0xffffffffffffU);
  free(folded);
}

bool failure_read(const struct ending *ending, struct failure *failure) {
  *failure = (struct failure){0};
  if (!may_have_failed(ending))
    return false;
  const struct text *diagnostics = &ending->diagnostics;
  size_t rest = 0;
  enum headline headline = headline_read(diagnostics, failure, &rest);
  struct stack stack = {0};
  if (diagnostics->length && !(headline == HEADLINE_ERROR && failed_again(ending, rest)))
    stack = stack_read(diagnostics->data + rest, diagnostics->length - rest);

  bool failed = headline != HEADLINE_BAD_INPUT;
  if (headline == HEADLINE_NONE)
    failed = read_ending(ending, &stack, failure);
  else if (headline == HEADLINE_BROKEN_MODULE)
    failed = stack.pass || stack.in_pass_manager;

  if (failed) {
    // An engine prints no frames for an abort; those of a hang or an overflow are chance.
    if (headline == HEADLINE_NONE || headline == HEADLINE_CRASH)
      add_place(failure, &stack,
                failure->kind == FAILURE_SEGFAULT ||
                    (failure->kind == FAILURE_SIGNAL && signal_of(ending) != SIGABRT));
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
  return strcmp(one->id, other->id) == 0 && one->frames == other->frames;
}

bool failure_alike(const struct failure *one, const struct failure *other) {
  if (strcmp(one->id, other->id) == 0)
    return true;
  if (one->kind != other->kind)
    return false;
  // A static build exports other names than a shared one.
  if (one->kind == FAILURE_SEGFAULT || one->kind == FAILURE_SIGNAL)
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
