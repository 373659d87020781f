#include "diagnostics/failure.h"

#include "diagnostics/lines.h"
#include "diagnostics/stable_wording.h"
#include "execute/miscompilation.h"
#include "protocol/guards.h"
#include "support/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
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
    [FAILURE_WRONG_CODE] = "wrong-code",
};

// This table lists the strings of `struct failure`, each with its greatest length.
static const struct field {
  size_t offset;
  size_t limit;
  // A verbatim string is compared with the module. The other strings are shown to the user, and so
  // are limited to ASCII.
  bool verbatim;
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

// Gives a missing string the value "", cuts a long string, and replaces unprintable bytes.
static void tidy_field(char **string, const struct field *field) {
  char *tidy = xstrndup(*string ? *string : "", field->limit);
  for (char *next = tidy; !field->verbatim && *next; next++)
    if ((*next < ' ' || *next > '~') && *next != '\n' && *next != '\t')
      *next = '?';
  replace_string(string, tidy);
}

// Hashes the signature without regard to case, because releases capitalize messages differently.
static void make_id(char id[13], const char *signature) {
  FREED char *folded = xstrdup(signature);
  for (char *next = folded; *next; next++)
    *next = (char)(*next >= 'A' && *next <= 'Z' ? *next - 'A' + 'a' : *next);
  uint64_t hash = hash_string(folded);
  snprintf(id, 13, "%012" PRIx64, (hash ^ hash >> 48) & 0xffffffffffffU);
}

void failure_complete(struct failure *failure) {
  char **default_to_signature[] = {&failure->title, &failure->family, &failure->message};
  for (size_t i = 0; i < COUNT_OF(default_to_signature); i++)
    if (!*default_to_signature[i])
      *default_to_signature[i] = xstrdup(failure->signature);
  // Older spellings are restored before the id is made, so that the id is the same in every
  // release.
  wording_respell(&failure->signature);
  wording_respell(&failure->family);
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    tidy_field(field_of(failure, &fields[i]), &fields[i]);
  *failure->title = (char)toupper((unsigned char)*failure->title);
  // Each reader asks for this guard exactly when its signature names no operation.
  failure->weak = failure->guards & GUARD_OPERATIONS;
  make_id(failure->id, failure->signature);
}

bool failure_same(const struct failure *one, const struct failure *other) {
  return strcmp(one->id, other->id) == 0 && one->detail == other->detail;
}

bool failure_alike(const struct failure *one, const struct failure *other) {
  if (strcmp(one->id, other->id) == 0)
    return true;
  if (one->kind != other->kind)
    return false;
  // A static build exports other names than a shared build, so the stack frames are not compared.
  if (failure_is_by_signal(one->kind) || one->kind == FAILURE_ASSERTION)
    return strcmp(one->family, other->family) == 0;
  // Not every compiler can be made to print the pass in which it hangs.
  return one->kind == FAILURE_HANG && (!*one->pass || !*other->pass);
}

bool failure_crashes_ir_verifier(const struct failure *failure) {
  return failure->kind != FAILURE_IR_VERIFIER && strcmp(failure->pass, "Module Verifier") == 0;
}

bool failure_matches(const struct failure *one, const struct failure *other) {
  // An engine and the real llc are different binaries, so their frames and details may differ.
  return one->is_from_library == other->is_from_library ? failure_same(one, other)
                                                        : failure_alike(one, other);
}

bool failure_is_by_signal(enum failure_kind kind) {
  return kind == FAILURE_SEGFAULT || kind == FAILURE_SIGNAL;
}

bool failure_depends_on_heap(enum failure_kind kind) {
  return failure_is_by_signal(kind) || kind == FAILURE_OUT_OF_MEMORY;
}

bool failure_is_known_by_message(enum failure_kind kind) {
  return !failure_depends_on_heap(kind) && kind != FAILURE_STACK_OVERFLOW && kind != FAILURE_HANG &&
         kind != FAILURE_ASSERTION;
}

const char *failure_kind_name(enum failure_kind kind) {
  return kind_names[kind];
}

struct failure failure_copy(const struct failure *failure) {
  struct failure copy = *failure;
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    char **string = field_of(&copy, &fields[i]);
    *string = *string ? xstrdup(*string) : NULL;
  }
  copy.miscompilation = miscompilation_copy(failure->miscompilation);
  return copy;
}

void failure_free(struct failure *failure) {
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    free(*field_of(failure, &fields[i]));
  miscompilation_free(failure->miscompilation);
  *failure = (struct failure){0};
}

bool failure_is_storage_limit(const struct failure *failure) {
  static const char *const limits[] = {"local memory exceeds limit",
                                       "stack frame size exceeds limit"};
  return failure->signature && STARTS_WITH_ANY(failure->signature, limits);
}

bool failure_is_of_selection(const struct failure *failure) {
  return failure->kind == FAILURE_CANNOT_SELECT || failure->kind == FAILURE_LEGALIZE ||
         failure->kind == FAILURE_TRANSLATE || failure->kind == FAILURE_REGISTER_BANK;
}
