#include "protocol/problem.h"
#include "support/memory.h"
#include "syntax/releases.h"

#include <string.h>

bool problem_set(struct problem *problem, enum problem_kind kind, char *text) {
  // The new text replaces the old one. Without a problem to own it, the new text is freed instead.
  free(problem ? problem->text : text);
  if (problem)
    *problem = (struct problem){kind, text};
  return false;
}

char *problem_describe(const struct problem *problem, const char *path) {
  // The text of a syntax error starts with its position, which gives "PATH:LINE:COLUMN: ".
  const char *separator = !path ? "" : problem->kind == PROBLEM_SYNTAX ? ":" : ": ";
  const char *lead = problem->kind == PROBLEM_INVALID_IR     ? "invalid IR: "
                     : problem->kind == PROBLEM_INVALID_MIR  ? "invalid MIR, before any pass: "
                     : problem->kind == PROBLEM_UNKNOWN_FLAG ? "unknown flag "
                                                             : "";
  return xformat("%s%s%s%s", path ? path : "", separator, lead, problem->text);
}

bool problem_is_opaque_pointers(const struct problem *problem, int release) {
  // An old parser either asks for the flag -opaque-pointers, or does not know `ptr` as a type.
  return release < FIRST_RELEASE_WITH_OPAQUE_POINTERS &&
         (strstr(problem->text, "-opaque-pointers") ||
          (strstr(problem->text, "expected type") && strstr(problem->text, "ptr ")));
}

void problem_free(struct problem *problem) {
  problem_set(problem, PROBLEM_NONE, NULL);
}
