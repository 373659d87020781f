// An execution is what comes of running a launch, which is a grid with its arguments: the memory
// that the kernel leaves, or the reason why there is none to compare. The reference in ir/ runs the
// IR, and the executor in isa/ runs the assembly. Both return an execution, and share nothing else.
#pragma once

#include "execute/launch.h"
#include "support/list.h"

#include <setjmp.h>

__extension__ typedef unsigned __int128 uint128;
__extension__ typedef __int128 int128;

enum ending {
  ENDED,
  UNDEFINED,    // The IR has undefined behaviour or a race, or does not end.
  LEFT_OPEN,    // LLVM allows more than one course of the run, or the run is too long.
  NOT_MODELLED, // The code uses something outside the subset.
  STRAY_STORE,  // The machine code stores outside all memory that it has.
};

// What the IR says of a value or a byte. An operation gives the highest state of its operands.
enum value_state {
  DEFINED,
  SOME_NAN,    // Any NaN is right. In memory, only the first byte has this state.
  REST_OF_NAN, // Only bytes have this state and the next.
  ADDRESS,     // The byte is part of an address that the compiler chooses.
  UNSPECIFIED, // LLVM allows more than one value, as for an inexact fmuladd.
  POISON,
  UNWRITTEN,
};

// The history of one byte. Work-items count from 1 here, and a barrier starts a new phase.
struct cell {
  uint32_t writer, reader, write_phase, read_phase;
  // The `!tbaa` tags of the last store, and of the last tagged load since. See ir/module.h.
  uint16_t write_tag, read_tag;
  uint8_t state;
  bool has_more_readers;
};

// A region is one object in memory, such as a buffer or a variable, with a cell for each byte.
struct region {
  size_t size, extent; // The extent is the end of the last byte that was read or written.
  uint8_t *bytes;
  struct cell *cells;
  bool is_read_only, is_dead;
};

enum {
  // Each region of global memory lies in the middle of a zone of addresses of its own.
  ZONE_SHIFT = 36,
  PACKET_ZONE = 0x6fe,
  IMPLICIT_ZONE,
  FIRST_ARGUMENT_ZONE,
  IMPLICIT_BYTES = 256,
  NO_WORK_ITEM = -1,
};

struct execution {
  enum ending ending;
  char *why;             // A sentence, unless the kernel has ended.
  uint32_t work_item;    // The work-item that was running when the execution stopped.
  bool only_repeats;     // The race is between work-items that have all done the same.
  bool has_set_variable; // The IR has stored to a variable in global memory.
  bool has_read_junk;    // The machine code has read what was never written.
  // The IR has read these ids: a bit for each axis of the work-item, and then of the workgroup.
  unsigned read_ids;
  ARRAY(struct region) arguments;
  struct region packet, implicit; // HSA's dispatch packet, and the implicit arguments.
  uint64_t steps, longest;        // The steps of all work-items, and the most of any one.
  char *approximation;            // The first approximate instruction that has run, or NULL.
  struct list trace;              // What the watched work-item has done, in lines for the user.
};

static inline uint64_t zone_address(uint64_t zone) {
  return zone << ZONE_SHIFT;
}

static inline uint64_t zone_of(uint64_t address) {
  return (address + (zone_address(1) >> 1)) >> ZONE_SHIFT;
}

struct region region_create(size_t size);
void region_free(struct region *region);

// Returns an execution whose memory is as the launch gives it. Before code object version 5, all
// implicit arguments that a kernel can use are zero.
struct execution execution_begin(const struct launch *launch, bool has_version_5);
// Returns the region of a buffer, of the packet or of the implicit arguments; or NULL.
struct region *execution_region(struct execution *execution, uint64_t zone);
// Records the ending, takes ownership of `why`, and jumps to `end`.
_Noreturn void execution_stop(struct execution *execution, jmp_buf end, enum ending ending,
                              char *why);
void execution_free(struct execution *execution);
