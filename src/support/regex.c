#include "support/regex.h"

#include "support/error.h"

#include <string.h>

bool regex_compile(regex_t *regex, const char *pattern, char **error) {
  // glibc reads Perl's \d as the letter d, so the pattern would silently fail to match digits.
  for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
    if (at[1] == 'd')
      return FAIL(error, "bad regular expression \"%s\": POSIX has no \\d; write [0-9]", pattern);
  int status = regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE);
  if (status == 0)
    return true;
  char reason[128];
  regerror(status, regex, reason, sizeof reason);
  return FAIL(error, "bad regular expression \"%s\": %s", pattern, reason);
}
