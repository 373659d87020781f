// The state of the executor while it runs a launch, and access to a wave's registers.
//
// A register or a byte that was never written is known as such, and reads as junk that depends on a
// seed. Correct code leaves the same memory under every seed.
#pragma once

#include "execute/isa/options.h"
#include "execute/isa/rows.h"
#include "execute/isa/trace.h"

// LDS, or the private memory of all lanes of a wave.
struct segment {
  size_t size; // For private memory, this is the size for one lane.
  uint8_t *bytes;
  bool *is_written;
  bool is_size_assumed; // The descriptor leaves the size open, so a GPU may give more.
};

struct machine {
  struct assembly *assembly;
  const struct launch *launch;
  const struct executor_options *options;
  struct execution execution;
  struct text kernarg;
  struct region data;
  struct segment lds;
  unsigned lanes;
  struct trace trace;
  jmp_buf end;
};

enum wave_state { WAVE_RUNS, WAVE_WAITS, WAVE_HAS_ENDED };

struct wave {
  struct machine *machine;
  enum wave_state state;
  uint32_t first_item;
  size_t line, next; // The indices of the current and the next line of code.
  uint64_t steps;
  bool scc;
  unsigned mode;       // The MODE register, of which the bits for denormals count.
  unsigned index_mode; // The operands that s_set_gpr_idx_on has made relative to M0.
  struct trace *trace; // This is NULL unless the wave has the watched work-item.
  struct segment scratch;
  uint32_t sgprs[SGPRS];
  bool is_sgpr_written[SGPRS];
  uint64_t written_lanes[VGPRS];
  uint32_t (*vgprs)[MAX_LANES];
};

enum { KEEPS_FLOAT_DENORMALS = 3 << 4, KEEPS_OTHER_DENORMALS = 3 << 6 };

// Ends the run. The message is followed by the current instruction.
_Noreturn void wave_stop(struct wave *wave, enum ending ending, const char *what);
uint32_t wave_junk(const struct wave *wave, uint64_t location);

// These functions take one of the operand's registers, counted from its first. A scalar operand has
// the same value in every lane, and a constant has 64 bits.
uint32_t wave_read(struct wave *wave, const struct machine_operand *operand, unsigned word,
                   unsigned lane);
void wave_write(struct wave *wave, const struct machine_operand *operand, unsigned word,
                unsigned lane, uint32_t value);
uint64_t wave_read_wide(struct wave *wave, const struct machine_operand *operand, unsigned lane);
// Writes the low bits of the value into the part of the register that the operand selects.
void wave_write_part(struct wave *wave, const struct machine_operand *operand, unsigned lane,
                     uint32_t value, enum unused_bits unused);
// A mask has one bit for each lane, in one scalar register or in two.
uint64_t wave_read_mask(struct wave *wave, const struct machine_operand *operand);
void wave_write_mask(struct wave *wave, const struct machine_operand *operand, uint64_t mask);
uint64_t wave_exec(const struct wave *wave);

#define SGPR(number) (&(struct machine_operand){OPERAND_SGPR, .index = (number)})
#define FOR_LANES(lane, mask)                                                                    \
  for (uint64_t left = (mask), (lane); left && ((lane) = (uint64_t)__builtin_ctzll(left), true); \
       left &= left - 1)
