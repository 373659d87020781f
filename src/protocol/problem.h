// A problem is the reason why a module was not compiled at all, such as a syntax error or a bad
// flag. A failure, in contrast, is a compile that went wrong.
#pragma once

#include "support/memory.h"
#include <stdbool.h>

enum problem_kind {
  PROBLEM_NONE,
  // The run was cancelled, or amdgpu-reduce itself failed. Nothing is known about the module.
  PROBLEM_NOT_RUN,
  PROBLEM_NO_RESOURCE, // The system refused a file, a descriptor or a process for the test.
  // LLVM's libraries lack a flag, though llc may have it. The text is the flag.
  PROBLEM_UNKNOWN_FLAG,
  PROBLEM_BAD_FLAG,
  PROBLEM_BAD_TARGET,
  PROBLEM_SYNTAX,      // The text starts with "LINE:COLUMN: ".
  PROBLEM_INVALID_IR,  // The text is the IR verifier's message.
  PROBLEM_INVALID_MIR, // The text is the machine verifier's message.
  PROBLEM_UNREADABLE,
  PROBLEM_CRASH, // LLVM crashed or hung while reading or editing the module.
};

struct problem {
  enum problem_kind kind;
  char *text;
};

// Sets the problem, and takes ownership of the text. Always returns false, so that a caller can
// write `return problem_set(...)`. `problem` may be NULL.
bool problem_set(struct problem *problem, enum problem_kind kind, char *text);
// Returns a message for the user, which may have several lines. `path` names the module, and may be
// NULL.
char *problem_describe(const struct problem *problem, const char *path);
// Whether the problem is that a release before LLVM 15 cannot read the opaque pointer type `ptr`.
bool problem_is_opaque_pointers(const struct problem *problem, int release);
// Calls problem_set() with a formatted text, as in `return FAIL_WITH(problem, PROBLEM_BAD_FLAG,
// "bad value in %s", flag);`.
#define FAIL_WITH(problem, kind, ...) problem_set(problem, kind, xformat(__VA_ARGS__))
// Whether the problem lies with amdgpu-reduce or the system, and so says nothing about the module.
static inline bool problem_is_internal(const struct problem *problem) {
  return problem->kind == PROBLEM_NOT_RUN || problem->kind == PROBLEM_NO_RESOURCE;
}
void problem_free(struct problem *problem);
