#include "diagnostics/program_errors.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

// Triage's ids depend on this list; see triage/places.h.
bool failure_blames_program(const struct failure *failure) {
  static const char *const signatures[] = {"local memory exceeds limit*",
                                           "stack frame size exceeds limit*",
                                           "inline asm*",
                                           "inline assembly requires more registers*",
                                           "could*t allocate * for constraint*",
                                           "invalid operand in inline asm*",
                                           "invalid register*",
                                           "*not supported on*",
                                           "*requires target feature*",
                                           "*hsa intrinsic*",
                                           "unsupported initializer for address space*"};
  return MATCHES_ANY(signatures, failure->signature);
}

bool failure_names_target_intrinsic(const struct failure *failure) {
  return (failure->kind == FAILURE_CANNOT_SELECT || failure->kind == FAILURE_LEGALIZE) &&
         strstr(failure->signature, "llvm.amdgcn.");
}

bool failure_read_limit(const struct failure *failure, unsigned long *needed,
                        unsigned long *limit) {
  static const char between[] = ") exceeds limit (";
  const char *middle = strstr(failure->message, between);
  const char *first =
      middle ? memrchr(failure->message, '(', (size_t)(middle - failure->message)) : NULL;
  if (!first)
    return false;
  *needed = strtoul(first + 1, NULL, 10);
  *limit = strtoul(middle + strlen(between), NULL, 10);
  return *needed > *limit;
}
