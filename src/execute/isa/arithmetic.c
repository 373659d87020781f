// Carries out a row of arithmetic in each lane: it selects and converts the sources, applies the
// modifiers, rounds or saturates the result, and writes it.
#include "execute/isa/wave.h"

#include <math.h>
#include <string.h>

// The results of an instruction. They are written only when all sources have been read, which for a
// dual instruction are those of both halves.
struct results {
  uint64_t lanes, flags, values[MAX_LANES];
};

double half_to_double(uint16_t bits) {
  unsigned exponent = bits >> 10 & 31, fraction = bits & 1023U;
  double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent     ? (1024 + fraction) * 0x1p-25 * (1U << exponent)
                               : fraction * 0x1p-24;
  return bits >> 15 ? -size : size;
}

uint16_t double_to_half(double real) {
  uint64_t bits;
  memcpy(&bits, &real, sizeof bits);
  uint64_t sign = bits >> 48 & 0x8000, significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
  int exponent = (int)(bits >> 52 & 2047) - 1023, dropped = exponent < -14 ? 28 - exponent : 42;
  if (exponent > 15 || dropped > 53)
    return (uint16_t)(sign | (isnan(real) ? 0x7e00 : exponent > 15 ? 0x7c00 : 0));
  significand += (1ULL << (dropped - 1)) - 1 + (significand >> dropped & 1);
  return (uint16_t)(sign | ((significand >> dropped) +
                            (exponent < -14 ? 0 : (uint64_t)(exponent + 14) << 10)));
}

static bool is_real(char letter) {
  return letter == 'e' || letter == 'f' || letter == 'd';
}

uint64_t bits_of_real(double real, unsigned bits) {
  uint64_t encoded = bits == 16 ? double_to_half(real) : 0;
  if (bits > 16)
    memcpy(&encoded, bits == 64 ? (void *)&real : &(float){(float)real}, bits / 8);
  return encoded;
}

static double decode(uint64_t encoded, unsigned bits) {
  double wide;
  float narrow;
  memcpy(&wide, &encoded, sizeof wide);
  memcpy(&narrow, &encoded, sizeof narrow);
  return bits == 16 ? half_to_double((uint16_t)encoded) : bits == 32 ? narrow : wide;
}

static uint64_t exponent_field(unsigned bits) {
  return bits == 16 ? 0x7c00 : bits == 32 ? 0x7f800000 : 0x7ffULL << 52;
}

enum { KEEPS_SOURCES = 1 << 4, KEEPS_RESULTS = 1 << 5 };

// `direction` is the bit of the mode for floats that keeps denormal sources, or that for results.
static uint64_t flushed(const struct wave *wave, const struct row *row, uint64_t encoded,
                        unsigned bits, unsigned direction) {
  bool keeps = wave->mode & (bits == 32 ? direction : direction << 2) &&
               (bits != 32 || !(row->options & NO_DENORMALS));
  keeps |= row->options & ALL_DENORMALS && direction == KEEPS_SOURCES;
  return keeps || encoded & exponent_field(bits) ? encoded : encoded & 1ULL << (bits - 1);
}

// Returns the bits of a source. `shift` selects a half of a packed source.
static uint64_t fetch(struct wave *wave, struct machine_operand source, char letter, unsigned lane,
                      unsigned shift) {
  unsigned bits = letter_bits(letter);
  if (letter == 'm')
    return source.kind == OPERAND_SGPR ? wave_read(wave, &source, lane / 32, lane) >> lane % 32 & 1
                                       : source.value >> lane & 1;
  if (source.kind == OPERAND_REAL)
    source.value = bits_of_real(source.real, bits == 16 && !is_real(letter) ? 32 : bits);
  if (source.kind == OPERAND_LITERAL && letter == 'd' && source.value >> 32 == 0)
    source.value <<= 32;
  uint64_t value = bits == 64 ? wave_read_wide(wave, &source, lane)
                              : wave_read(wave, &source, shift / 32, lane) >> shift % 32;
  if (source.width && source.width < 32) {
    value = value >> source.shift & ((1U << source.width) - 1);
    value -= source.extends_sign ? (value >> (source.width - 1)) << source.width : 0;
  }
  uint64_t sign = 1ULL << (bits - 1);
  value &= sign - 1 + (source.is_absolute ? 0 : sign);
  return source.negates ? value ^ sign : value;
}

static int128 with_sign(uint64_t value, char letter) {
  unsigned bits = letter_bits(letter);
  return strchr("iIs", letter) && value >> (bits - 1) ? (int128)value - ((int128)1 << bits) : value;
}

static uint64_t finish_real(struct wave *wave, const struct machine_instruction *instruction,
                            double real, unsigned bits) {
  struct machine *machine = wave->machine;
  uint64_t encoded = bits_of_real(real, bits), field = exponent_field(bits);
  if (instruction->row->options & APPROXIMATES) {
    if (!machine->execution.approximation)
      machine->execution.approximation = assembly_spell(&machine->assembly->code.items[wave->line]);
    // A power of two, a zero and an infinity are exact.
    if (encoded & field && (encoded & field) != field && encoded & ((field & -field) - 1))
      encoded += (uint64_t)machine->options->last_bit;
  }
  if (instruction->output_factor != 1)
    encoded = bits_of_real(decode(encoded, bits) * instruction->output_factor, bits);
  // Clamping turns a NaN and -0 into +0.
  if (instruction->clamps && !(decode(encoded, bits) > 0 && decode(encoded, bits) <= 1))
    encoded = bits_of_real(decode(encoded, bits) > 1, bits);
  return flushed(wave, instruction->row, encoded, bits, KEEPS_RESULTS);
}

// Computes one lane, or one half of it if the instruction is packed.
static uint64_t compute_lane(struct wave *wave, const struct machine_instruction *instruction,
                             unsigned number, bool is_high, bool *flag) {
  const struct row *row = instruction->row;
  const char *letters = instruction->signature;
  struct lane lane = {
      .bits = letter_bits(*letters), .number = number, .flag = *flag, .instruction = instruction};
  int128 *integers[] = {&lane.a, &lane.b, &lane.c};
  double *reals[] = {&lane.x, &lane.y, &lane.z};
  for (unsigned i = 0; letters[1 + i]; i++) {
    struct machine_operand source =
        instruction->operands[i + (row->options & (CARRIES | FLAGS) ? 2 : 1)];
    char letter = letters[1 + i];
    unsigned bits = letter_bits(letter), shift = 0;
    if (instruction->form == FORM_PACKED) {
      shift = ((is_high ? instruction->op_sel_hi : instruction->op_sel) >> i & 1) * bits;
      source.negates = (is_high ? instruction->neg_hi : instruction->neg_lo) >> i & 1;
    }
    source.index +=
        !i && wave->index_mode & 1 && source.kind == OPERAND_VGPR ? wave->sgprs[M0] & 255 : 0;
    uint64_t value = fetch(wave, source, letter, number, shift);
    *integers[i] = with_sign(value, letter);
    *reals[i] = is_real(letter) ? decode(flushed(wave, row, value, bits, KEEPS_SOURCES), bits) : 0;
  }
  if (row->real) {
    uint64_t encoded = finish_real(wave, instruction, row->real(&lane), lane.bits);
    *flag = lane.flag;
    return encoded;
  }
  int128 exact = row->integer(&lane);
  uint64_t most = UINT64_MAX >> (64 - lane.bits), result = (uint64_t)exact & most;
  bool fits = with_sign(result, *letters) == exact;
  *flag = row->options & (CARRIES | SCC_OVERFLOW)         ? !fits
          : row->options & SCC_NONZERO || *letters == 'm' ? result != 0
                                                          : lane.flag;
  if (fits || !instruction->clamps)
    return result;
  return strchr("iIs", *letters) ? most / 2 + (exact < 0) : exact < 0 ? 0 : most;
}

static void compute(struct wave *wave, const struct machine_instruction *instruction,
                    struct results *results) {
  bool is_scalar = instruction->form == FORM_SCALAR || instruction->form == FORM_SAVEEXEC;
  results->lanes = is_scalar ? 1 : wave_exec(wave);
  results->flags = 0;
  FOR_LANES(lane, results->lanes) {
    unsigned number = is_scalar ? EVERY_LANE : (unsigned)lane;
    bool flag =
        instruction->row->options & READS_FLAG &&
        (is_scalar ? wave_read(wave, &(struct machine_operand){.kind = OPERAND_SCC}, 0, number)
                   : fetch(wave, *SGPR(VCC), 'm', number, 0));
    results->values[lane] = compute_lane(wave, instruction, number, /*is_high=*/false, &flag);
    if (instruction->form == FORM_PACKED)
      results->values[lane] |= compute_lane(wave, instruction, number, /*is_high=*/true, &flag)
                               << letter_bits(*instruction->signature);
    results->flags |= (uint64_t)flag << lane;
  }
}

static void commit(struct wave *wave, const struct machine_instruction *instruction,
                   const struct results *results) {
  struct machine_operand target = *instruction->operands;
  unsigned options = instruction->row->options, bits = letter_bits(*instruction->signature)
                                                       << (instruction->form == FORM_PACKED);
  target.index += wave->index_mode & 8 && target.kind == OPERAND_VGPR ? wave->sgprs[M0] & 255 : 0;
  if (*instruction->signature == 'm' || options & (CARRIES | FLAGS))
    wave_write_mask(wave, &instruction->operands[*instruction->signature != 'm'], results->flags);
  if (instruction->form == FORM_CMPX)
    wave_write_mask(wave, SGPR(EXEC), results->flags);
  if (options & (SCC_NONZERO | SCC_OVERFLOW | SCC_FLAG))
    wave_write_mask(wave, &(struct machine_operand){.kind = OPERAND_SCC}, results->flags);
  if (instruction->form == FORM_SAVEEXEC) {
    for (unsigned word = 0; word < bits / 32; word++)
      wave_write(wave, &target, word, EVERY_LANE, wave->sgprs[EXEC + word]);
    target = *SGPR(EXEC);
  }
  FOR_LANES(lane, *instruction->signature == 'm' ? 0 : results->lanes) {
    unsigned number = target.kind == OPERAND_VGPR ? (unsigned)lane : EVERY_LANE;
    wave_write_part(wave, &target, number, (uint32_t)results->values[lane], instruction->unused);
    if (bits == 64)
      wave_write(wave, &target, 1, number, (uint32_t)(results->values[lane] >> 32));
  }
  if (wave->trace && target.kind == OPERAND_VGPR && !(results->lanes >> wave->trace->lane & 1))
    trace_add(wave->trace,
              (struct trace_event){.kind = SKIPS,
                                   .location = vgpr_location(target.index, wave->trace->lane)});
}

void execute_arithmetic(struct wave *wave, const struct machine_instruction *instruction) {
  struct results own, of_partner;
  compute(wave, instruction, &own);
  if (instruction->partner) {
    compute(wave, instruction->partner, &of_partner);
    commit(wave, instruction->partner, &of_partner);
  }
  commit(wave, instruction, &own);
}
