// What an edit must leave alone, lest it reach the same message by another road.
#pragma once

enum guard {
  GUARD_OPERATIONS = 1 << 0, // a weak signature: opcodes and element types stay
  GUARD_UNIFORMITY = 1 << 1, // what was uniform stays uniform
  GUARD_FEATURES = 1 << 2,   // target features that the GPU does not imply stay
  GUARD_OCCUPANCY = 1 << 3,  // whatever sets the register budget stays
  GUARD_MEANING = 1 << 4,    // no new hazard; target intrinsics keep their types
};

// The guard under which an attribute of this name must stay, or 0.
unsigned guard_of_attribute(const char *name);
