// Records what the instructions of one wave do for one lane, and finds those that a stored value
// comes from.
#pragma once

#include "execute/isa/assembly.h"

// A location is a scalar register, SCC, a lane of a vector register, or a word of private memory.
enum { SCC_LOCATION = SGPRS, FIRST_VGPR_LOCATION = 256, FIRST_PRIVATE_LOCATION = 1 << 16 };
// This number stands in the place of a lane for a scalar operation.
enum { EVERY_LANE = MAX_LANES };

struct trace_event {
  size_t step, line;
  enum { READS, READS_UNWRITTEN, WRITES, SKIPS, STORES_WATCHED } kind;
  uint64_t location;
  uint32_t value;
};

struct trace {
  unsigned lane;
  size_t step, line;
  // Addresses are muted, as they would hide the few instructions that compute the value.
  bool is_muted;
  bool is_preserving;     // A register is being read only to keep its other half.
  bool follows_all_lanes; // The current instruction moves a value between lanes.
  ARRAY(struct trace_event) events;
};

static inline uint64_t vgpr_location(unsigned index, unsigned lane) {
  return FIRST_VGPR_LOCATION + (uint64_t)index * MAX_LANES + lane;
}

static inline bool trace_follows(const struct trace *trace, unsigned lane) {
  return lane == trace->lane || lane == EVERY_LANE || trace->follows_all_lanes;
}

void trace_add(struct trace *trace, struct trace_event event);
void trace_read(struct trace *trace, uint64_t location, bool is_written);
void trace_write(struct trace *trace, uint64_t location, uint32_t value);
// Adds the last instructions that the last watched store depends on, each with what it has written.
// Adds nothing if the wave has run too long to be recorded in full.
void trace_slice(const struct trace *trace, const struct assembly *assembly, struct list *lines);
