#include "protocol/guards.h"

#include "support/memory.h"

#include <string.h>

unsigned guard_of_attribute(const char *name) {
  static const char *const of_occupancy[] = {
      "amdgpu-flat-work-group-size", "amdgpu-waves-per-eu", "amdgpu-num-vgpr", "amdgpu-num-sgpr",
      "amdgpu-agpr-alloc",           "amdgpu-no-agpr",      "amdgpu-lds-size"};
  for (size_t i = 0; i < COUNT_OF(of_occupancy); i++)
    if (strcmp(name, of_occupancy[i]) == 0)
      return GUARD_OCCUPANCY;
  return strcmp(name, "inreg") == 0             ? GUARD_UNIFORMITY
         : strcmp(name, "target-features") == 0 ? GUARD_FEATURES
                                                : 0;
}
