// Counts the CPUs that this process may use, which is how many tests it can run at once.
#pragma once

#include <stddef.h>

// Returns the number of CPUs in the process's affinity mask, or fewer if a cgroup's quota or Slurm
// allows fewer.
size_t processors_available(void);
// Returns the smallest number of CPUs that Slurm, the process's cgroups or their ancestors allow,
// or SIZE_MAX if nothing limits the process. /proc and the cgroups are looked for under `root`,
// which is "" outside tests.
size_t processors_granted(const char *root);
