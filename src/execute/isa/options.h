// What a caller may ask of one run of the executor.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct executor_options {
  uint64_t most_steps;           // A wave that takes more steps cannot be judged.
  unsigned junk_seed;            // This chooses what unwritten registers and memory hold.
  int last_bit;                  // This is added to the bits of an approximate result: -1, 0 or 1.
  bool has_version_5;            // See execution_begin().
  const char *kernel_attributes; // These are the attributes in the IR, or NULL.
  // The trace gets the instructions from which this work-item's store to this address comes.
  int64_t watched;
  uint64_t watched_address;
};
