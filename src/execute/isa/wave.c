#include "execute/isa/wave.h"

void wave_stop(struct wave *wave, enum ending ending, const char *what) {
  struct machine *machine = wave->machine;
  char *instruction = assembly_spell(&machine->assembly->code.items[wave->line]),
       *why = xformat("the machine code %s, in: %s", what, instruction);
  free(instruction);
  execution_stop(&machine->execution, machine->end, ending, why);
}

uint32_t wave_junk(const struct wave *wave, uint64_t location) {
  unsigned seed = wave->machine->options->junk_seed;
  wave->machine->execution.has_read_junk = true;
  uint64_t mixed = (location + seed / 2 + 1) * 0x9e3779b97f4a7c15U;
  // An odd seed gives the complement of the even one before it, so that every bit changes.
  return (uint32_t)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 32) ^ -(seed % 2);
}

static unsigned index_of(struct wave *wave, const struct machine_operand *operand, unsigned word,
                         unsigned lane) {
  if (operand->kind == OPERAND_VGPR && lane >= MAX_LANES)
    wave_stop(wave, NOT_MODELLED, "has a vector register in the place of a scalar one");
  if (operand->index + word >= (operand->kind == OPERAND_VGPR ? VGPRS : SGPRS))
    wave_stop(wave, NOT_MODELLED, "uses a register beyond the last");
  return operand->index + word;
}

uint32_t wave_read(struct wave *wave, const struct machine_operand *operand, unsigned word,
                   unsigned lane) {
  if (operand->kind != OPERAND_VGPR && operand->kind != OPERAND_SGPR) {
    if (operand->kind == OPERAND_SCC && wave->trace)
      trace_read(wave->trace, SCC_LOCATION, /*is_written=*/true);
    return operand->kind == OPERAND_SCC ? wave->scc && !word
                                        : (uint32_t)(operand->value >> 32 * (word % 2));
  }
  bool is_vector = operand->kind == OPERAND_VGPR;
  if (!is_vector && operand->index == NULL_REGISTER)
    return 0;
  unsigned index = index_of(wave, operand, word, lane);
  bool is_written =
      is_vector ? wave->written_lanes[index] >> lane & 1 : wave->is_sgpr_written[index];
  uint64_t location = is_vector ? vgpr_location(index, lane) : index;
  if (wave->trace && trace_follows(wave->trace, lane))
    trace_read(wave->trace, location, is_written);
  return !is_written ? wave_junk(wave, location)
         : is_vector ? wave->vgprs[index][lane]
                     : wave->sgprs[index];
}

void wave_write(struct wave *wave, const struct machine_operand *operand, unsigned word,
                unsigned lane, uint32_t value) {
  bool is_vector = operand->kind == OPERAND_VGPR;
  if (operand->kind == OPERAND_SGPR && operand->index == NULL_REGISTER)
    return;
  unsigned index = index_of(wave, operand, word, lane);
  if (is_vector) {
    wave->vgprs[index][lane] = value;
    wave->written_lanes[index] |= 1ULL << lane;
  } else if (operand->kind == OPERAND_SCC) {
    wave->scc = value;
  } else {
    wave->sgprs[index] = value;
    wave->is_sgpr_written[index] = true;
  }
  if (wave->trace && trace_follows(wave->trace, lane))
    trace_write(wave->trace,
                is_vector                      ? vgpr_location(index, lane)
                : operand->kind == OPERAND_SCC ? SCC_LOCATION
                                               : index,
                value);
}

uint64_t wave_read_wide(struct wave *wave, const struct machine_operand *operand, unsigned lane) {
  uint64_t low = wave_read(wave, operand, 0, lane);
  return low | (uint64_t)wave_read(wave, operand, 1, lane) << 32;
}

void wave_write_part(struct wave *wave, const struct machine_operand *operand, unsigned lane,
                     uint32_t value, enum unused_bits unused) {
  unsigned width = operand->width ? operand->width : 32;
  uint32_t field = UINT32_MAX >> (32 - width) << operand->shift,
           placed = value << operand->shift & field;
  if (unused == UNUSED_SEXT && value >> (width - 1) & 1)
    placed |= UINT32_MAX << operand->shift & ~field;
  if (unused == UNUSED_PRESERVE) {
    bool is_traced = wave->trace && !wave->trace->is_muted;
    // The half that stays may well be unwritten, which is no fault.
    if (is_traced)
      wave->trace->is_preserving = true;
    placed |= wave_read(wave, operand, 0, lane) & ~field;
    if (is_traced)
      wave->trace->is_preserving = false;
  }
  wave_write(wave, operand, 0, lane, placed);
}

uint64_t wave_read_mask(struct wave *wave, const struct machine_operand *operand) {
  return wave->machine->lanes == 64 ? wave_read_wide(wave, operand, EVERY_LANE)
                                    : wave_read(wave, operand, 0, EVERY_LANE);
}

void wave_write_mask(struct wave *wave, const struct machine_operand *operand, uint64_t mask) {
  for (unsigned word = 0; word < (operand->kind == OPERAND_SCC ? 1 : wave->machine->lanes / 32);
       word++)
    wave_write(wave, operand, word, EVERY_LANE, (uint32_t)(mask >> 32 * word));
}

uint64_t wave_exec(const struct wave *wave) {
  return wave->sgprs[EXEC] |
         (wave->machine->lanes == 64 ? (uint64_t)wave->sgprs[EXEC + 1] << 32 : 0);
}
