#include "format/mir/refusal.h"

#include "support/memory.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// Reads a parser error of the form `error: <stdin>:12:5: MESSAGE`, together with the source line
// and the caret that may follow it.
static bool read_parser_error(const char *line, struct problem *problem) {
  static const char *const files[] = {"error: <stdin>:", "error: YAML:", "<stdin>:"};
  if (!STARTS_WITH_ANY(line, files) && !strstr(line, ": error: <stdin>:"))
    return false;
  // The place follows `<stdin>:` or `YAML:`. If it is no line number, the error is about the file
  // as a whole.
  const char *place = strchr(strpbrk(line, "<Y"), ':') + 1, *end = line_after(line);
  if (line_after(end)[strspn(line_after(end), " ~")] == '^')
    end = line_after(line_after(end));
  place += strspn(place, " ");
  problem_set(problem, isdigit((unsigned char)*place) ? PROBLEM_SYNTAX : PROBLEM_UNREADABLE,
              xstrndup(place, (size_t)(end - place) - (end > place && end[-1] == '\n')));
  return true;
}

bool mir_refusal_read(const struct process_result *result, const struct failure *failure,
                      struct problem *problem) {
  const char *printed = result->diagnostics.data ? result->diagnostics.data : "";
  // A verifier error outside any pass is about the input. FAIL_WITH() always gives false, so its
  // negation reports the refusal.
  if (failure->signature && failure->kind == FAILURE_MACHINE_VERIFIER && !*failure->pass &&
      strstr(printed, "*** Bad machine code") && !strstr(printed, "Running pass"))
    return !FAIL_WITH(problem, PROBLEM_INVALID_MIR, "%s", failure->message);
  if (process_succeeded(result))
    return false;
  // Otherwise the input was refused only if the first error points into it.
  const char *line = printed;
  while (*line && !memmem(line, strcspn(line, "\n"), "error: ", strlen("error: ")))
    line = line_after(line);
  FREED char *first = xstrndup(line, strcspn(line, "\n"));
  return strstr(first, "<stdin>:") || starts_with(first, "error: YAML:")
             ? read_parser_error(line, problem)
             : false;
}
