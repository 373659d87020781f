// A guard names a property of the module that edits must leave alone. Without guards, a reduction
// could reach the same error message through a different bug.
#pragma once

enum guard {
  GUARD_OPERATIONS = 1 << 0, // Opcodes and element types stay, because the signature is weak.
  GUARD_UNIFORMITY = 1 << 1, // Values that were uniform stay uniform.
  GUARD_FEATURES = 1 << 2,   // Target features that the GPU does not imply stay.
  GUARD_OCCUPANCY = 1 << 3,  // Whatever sets the register budget stays.
  // Edits raise no count of struct hazards (see messages.h), such as that of invalid memory
  // accesses. Target intrinsics and inline assembly keep their types.
  GUARD_MEANING = 1 << 4,
  GUARD_LAUNCH = 1 << 5, // Kernels keep how they are launched, and gain no undefined behaviour.
  GUARD_KERNEL_NAMES = 1 << 6, // Kernels and shaders keep their names.
  GUARD_PARAMETERS = 1 << 7,   // Kernels keep their parameters.
  // Under these guards, a host program can still launch a kernel, though the kernel's name may
  // change.
  GUARDS_OF_LAUNCH =
      GUARD_PARAMETERS | GUARD_LAUNCH | GUARD_OCCUPANCY | GUARD_FEATURES | GUARD_MEANING,
};

// Returns the guard under which an attribute of this name must stay, or 0.
unsigned guard_of_attribute(const char *name);
// Returns the guard under which this kind of metadata must stay, or 0. The metadata is that of a
// kernel or a module, such as !reqd_work_group_size.
unsigned guard_of_metadata(const char *kind);
