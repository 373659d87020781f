// How many tests this process can run at once.
#pragma once

#include <stddef.h>

// The CPUs of its affinity mask, or fewer if a cgroup's quota or Slurm gives it fewer.
size_t processors_available(void);
// The least that a quota of its cgroups or of their ancestors, or Slurm, allows; SIZE_MAX if
// nothing limits it. /proc and the cgroups are looked for under `root`, which is "" outside tests.
size_t processors_granted(const char *root);
