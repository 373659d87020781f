#include "protocol/guards.h"

#include "support/memory.h"
#include "support/text.h"

#include <string.h>

unsigned guard_of_attribute(const char *name) {
  // These attributes bear on how many registers a function may use.
  static const char *const of_occupancy[] = {
      "amdgpu-flat-work-group-size", "amdgpu-waves-per-eu", "amdgpu-num-vgpr", "amdgpu-num-sgpr",
      "amdgpu-agpr-alloc",           "amdgpu-no-agpr",      "amdgpu-lds-size"};
  for (size_t i = 0; i < COUNT_OF(of_occupancy); i++)
    if (strcmp(name, of_occupancy[i]) == 0)
      return GUARD_OCCUPANCY;
  // These attributes describe how a kernel is launched.
  static const char *const of_launch[] = {"uniform-work-group-size", "amdgpu-max-num-workgroups",
                                          "amdgpu-cluster-dims", "amdgpu-implicitarg-num-bytes"};
  if (MATCHES_ANY(of_launch, name))
    return GUARD_LAUNCH;
  return strcmp(name, "byref") == 0             ? GUARD_PARAMETERS
         : strcmp(name, "inreg") == 0           ? GUARD_UNIFORMITY
         : strcmp(name, "target-features") == 0 ? GUARD_FEATURES
                                                : 0;
}

// The GPU runtime reads the types of a kernel's parameters from metadata, and the code object's
// version from the module's flags.
unsigned guard_of_metadata(const char *kind) {
  static const char *const of_launch[] = {"!reqd_work_group_size", "!work_group_size_hint"};
  static const char *const of_parameters[] = {"!kernel_arg_", "!llvm.module.flags",
                                              "!llvm.printf.fmts"};
  // The names of the parameters are not guarded, as a kernel can be launched without them.
  return STARTS_WITH_ANY(kind, of_launch) ? GUARD_LAUNCH
         : STARTS_WITH_ANY(kind, of_parameters) && !starts_with(kind, "!kernel_arg_name")
             ? GUARD_PARAMETERS
             : 0;
}
