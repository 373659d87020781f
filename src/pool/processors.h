// How many tests this process can run at once.
#pragma once

#include <stddef.h>

// The CPUs of its affinity mask, or fewer if a cgroup's quota or Slurm gives it fewer.
size_t processors_available(void);
