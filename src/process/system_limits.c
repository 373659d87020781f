#include "process/system_limits.h"

#include "support/error.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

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
  fprintf(stderr, "amdgpu-reduce: cannot %s: %s\n", action, error_describe(error));
  _exit(3);
}
