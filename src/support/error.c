#include "support/error.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

char *error_describe(int number) {
  const char *limit = number == EMFILE   ? "open files, ulimit -n"
                      : number == EAGAIN ? "processes, ulimit -u, or that on memory"
                      : number == EFBIG  ? "the size of files, ulimit -f"
                                         : NULL;
  return limit ? xformat("%s (raise the limit on %s)", strerror(number), limit)
               : xstrdup(strerror(number));
}

char *error_with_errno(const char *format, ...) {
  FREED char *why = error_describe(errno);
  FORMATTED(what, format);
  return xformat("%s: %s", what, why);
}
