// What an edit must leave alone, lest it reach the same message by another road.
#pragma once

enum guard {
  GUARD_OPERATIONS = 1 << 0, // a weak signature: opcodes and element types stay
  GUARD_UNIFORMITY = 1 << 1, // what was uniform stays uniform
  GUARD_FEATURES = 1 << 2,   // target features that the GPU does not imply stay
  GUARD_OCCUPANCY = 1 << 3,  // whatever sets the register budget stays
  GUARD_MEANING = 1 << 4,    // no new invalid access; target intrinsics keep their types
  GUARD_LAUNCH = 1 << 5,     // kernels keep how they are launched, and gain no undefined behaviour
  GUARD_KERNEL_NAMES = 1 << 6,
  GUARD_PARAMETERS = 1 << 7, // of kernels
};

// The guard under which an attribute of this name must stay, or 0.
unsigned guard_of_attribute(const char *name);
// The same for metadata of a kernel or a module, such as !reqd_work_group_size.
unsigned guard_of_metadata(const char *kind);
