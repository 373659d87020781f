#include "diagnostics/cause.h"

#include "support/memory.h"
#include "support/text.h"

#include <fnmatch.h>
#include <string.h>

static const char use_library[] =
    "LLVM has no code for this operation on a GPU. Call the device library's function (sin, pow) "
    "and not the compiler's own (__builtin_sin, __builtin_pow).";

static const char use_other_gpu[] =
    "This GPU lacks the operation. Build for one that has it, or guard it by the GPU's macro.";

// By a pattern for the signature; the first that matches counts.
static const struct row {
  const char *pattern;
  enum cause cause;
  const char *remedy;
} rows[] = {
    {"local memory exceeds limit*", CAUSE_PROGRAM,
     "The kernel's __shared__ variables, with those of all that it calls, exceed this GPU's LDS. "
     "Make them smaller."},
    {"stack frame size exceeds limit*", CAUSE_PROGRAM,
     "A thread's local variables, with those of all that it calls, exceed its stack. Make them "
     "smaller, or move them to global memory."},
    {"inline asm*", CAUSE_PROGRAM,
     "This GPU does not take the inline assembly. Correct it, or guard it by the GPU's macro."},
    {"inline assembly requires more registers*", CAUSE_PROGRAM,
     "The inline assembly's operands need more registers than the kernel may use."},
    {"could*t allocate * for constraint*", CAUSE_PROGRAM,
     "An operand of the inline assembly does not fit its constraint."},
    {"invalid operand in inline asm*", CAUSE_PROGRAM,
     "An operand of the inline assembly does not fit its use."},
    {"invalid register*", CAUSE_PROGRAM, "This GPU has no such register."},
    {"*not supported on*", CAUSE_PROGRAM, use_other_gpu},
    {"*requires target feature*", CAUSE_PROGRAM, use_other_gpu},
    {"*hsa intrinsic*", CAUSE_PROGRAM,
     "The intrinsic belongs to another runtime than the triple's."},
    {"unsupported initializer for address space*", CAUSE_PROGRAM,
     "A __shared__ variable cannot have an initial value."},
    {"cannot select: fsin f64", CAUSE_COMPILER, use_library},
    {"cannot select: fcos f64", CAUSE_COMPILER, use_library},
    {"cannot select: fpow f64", CAUSE_COMPILER, use_library},
    {"cannot select: fexp* f64", CAUSE_COMPILER, use_library},
    {"cannot select: flog* f64", CAUSE_COMPILER, use_library},
    {"*libcall*", CAUSE_UNKNOWN,
     "The operation would need a library call, which a GPU cannot make. Avoid long double and "
     "__float128, and call the device library's functions."},
};

static const struct row *row_of(const struct failure *failure) {
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (fnmatch(rows[i].pattern, failure->signature, 0) == 0)
      return &rows[i];
  return NULL;
}

static bool names_target_intrinsic(const struct failure *failure) {
  return (failure->kind == FAILURE_CANNOT_SELECT || failure->kind == FAILURE_LEGALIZE) &&
         strstr(failure->signature, "llvm.amdgcn.");
}

bool failure_may_depend_on_gpu(const struct failure *failure) {
  return names_target_intrinsic(failure) || failure_remedy(failure) == use_other_gpu;
}

// No valid module may make a compiler crash, but a diagnostic or a lack of registers may be right.
enum cause failure_cause(const struct failure *failure) {
  const struct row *row = row_of(failure);
  if (row)
    return row->cause;
  switch (failure->kind) {
  case FAILURE_ERROR:
  case FAILURE_FATAL_ERROR:
  case FAILURE_CALL_LOWERING:
  case FAILURE_REGISTER_ALLOCATION:
  case FAILURE_OUT_OF_MEMORY:
  case FAILURE_HANG:
    return CAUSE_UNKNOWN;
  default:
    return names_target_intrinsic(failure) ? CAUSE_UNKNOWN : CAUSE_COMPILER;
  }
}

const char *cause_name(enum cause cause) {
  static const char *const names[] = {
      [CAUSE_UNKNOWN] = "unknown", [CAUSE_PROGRAM] = "program", [CAUSE_COMPILER] = "compiler"};
  return names[cause];
}

const char *failure_remedy(const struct failure *failure) {
  const struct row *row = row_of(failure);
  return row ? row->remedy : NULL;
}
