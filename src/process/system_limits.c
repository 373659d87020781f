#include "process/system_limits.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

char *system_limit_describe(int error) {
  const char *limit = error == EMFILE   ? "open files, ulimit -n"
                      : error == EAGAIN ? "processes, ulimit -u, or that on memory"
                      : error == EFBIG  ? "the size of files, ulimit -f"
                                        : NULL;
  return limit ? xformat("%s (raise the limit on %s)", strerror(error), limit)
               : xstrdup(strerror(error));
}

bool system_limit_cuts_file(size_t bytes) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes >= limit.rlim_cur;
}

size_t system_limit_free_descriptors(void) {
  enum { LIKELY_INHERITED = 256 };
  long most = sysconf(_SC_OPEN_MAX), left = most;
  for (int descriptor = 0; descriptor < most && descriptor < LIKELY_INHERITED; descriptor++)
    left -= fcntl(descriptor, F_GETFD) >= 0;
  return (size_t)left;
}

void system_limit_give_up(const char *action, int error) {
  fprintf(stderr, "amdgpu-reduce: cannot %s: %s\n", action, system_limit_describe(error));
  _exit(3);
}
