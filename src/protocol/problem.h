// Why a module was not compiled at all.
#pragma once

#include "support/memory.h"
#include <stdbool.h>

enum problem_kind {
  PROBLEM_NONE,
  PROBLEM_NOT_RUN,      // the tool's own fault, or it was cancelled: nothing is known of the module
  PROBLEM_NO_RESOURCE,  // a file, descriptor or process for the test could not be had
  PROBLEM_UNKNOWN_FLAG, // LLVM's libraries lack it, though llc may have it; the text is the flag
  PROBLEM_BAD_FLAG,
  PROBLEM_BAD_TARGET,
  PROBLEM_SYNTAX,      // the text starts with "LINE:COLUMN: "
  PROBLEM_INVALID_IR,  // the text is the verifier's
  PROBLEM_INVALID_MIR, // likewise
  PROBLEM_UNREADABLE,
  PROBLEM_CRASH, // while reading or editing
};

struct problem {
  enum problem_kind kind;
  char *text;
};

// Takes the text, and returns false: `return problem_set(...)`. `problem` may be NULL.
bool problem_set(struct problem *problem, enum problem_kind kind, char *text);
// For the user, perhaps on several lines. `path` names the module, and may be NULL.
char *problem_describe(const struct problem *problem, const char *path);
// Whether it is that of a release before LLVM 15 with `ptr`.
bool problem_is_opaque_pointers(const struct problem *problem, int release);
// return FAIL_WITH(problem, PROBLEM_BAD_FLAG, "bad value in %s", flag);
#define FAIL_WITH(problem, kind, ...) problem_set(problem, kind, xformat(__VA_ARGS__))
// Whether it is the tool's own, and says nothing of the module.
static inline bool problem_is_ours(const struct problem *problem) {
  return problem->kind == PROBLEM_NOT_RUN || problem->kind == PROBLEM_NO_RESOURCE;
}
void problem_free(struct problem *problem);
