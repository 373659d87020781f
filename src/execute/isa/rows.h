// The instructions that the executor models are the rows of four tables.
#pragma once

#include "execute/isa/assembly.h"

struct wave;

// The sources of an instruction in one lane, as its signature types them.
struct lane {
  int128 a, b, c;
  double x, y, z; // The same sources, where they are reals.
  unsigned bits;  // The width of the result.
  unsigned number;
  bool flag; // SCC before a scalar instruction; then SCC or the lane's carry, if the row sets that.
  const struct machine_instruction *instruction;
};

enum row_option {
  // These options are for arithmetic.
  ACCUMULATES = 1 << 0, // The destination is the last source too.
  CARRIES = 1 << 1,     // A second destination says in which lanes the result has not fitted.
  FLAGS = 1 << 2,       // A second destination gets the flag that the row sets.
  KEEPS_HIGH = 1 << 3,  // Even on gfx9, a result of 16 bits leaves the upper half alone.
  NO_DENORMALS = 1 << 4,
  APPROXIMATES = 1 << 5, // The hardware may be wrong in the last bit.
  MIXES = 1 << 6,        // op_sel_hi says which sources are halves.
  TO_HIGH = 1 << 7,      // The result, or a load or a store of 16 bits, has the upper half.
  SCC_NONZERO = 1 << 8,
  SCC_OVERFLOW = 1 << 9, // SCC says that the result has not fitted its type.
  SCC_FLAG = 1 << 10,
  SHORT_CONSTANT = 1 << 11, // The instruction's constant has 16 bits and a sign.
  READS_FLAG = 1 << 17,     // The row needs SCC, or in the vector unit its lane of VCC.
  ALL_DENORMALS = 1 << 18,  // Denormal sources count in every mode.
  // These options are for memory.
  STORES = 1 << 12,
  SIGNED = 1 << 13,
  TO_LOW = 1 << 14,
  TWO_ADDRESSES = 1 << 15,
  STRIDE_64 = 1 << 16,
};

struct row {
  // The row's mnemonics are its names, with each variant in the place of a *.
  const char *names, *variants;
  // A letter for the result, then one for each source; * is the variant's type. u, i and f have 32
  // bits; U, I and d have 64; h, s and e have 16. They are unsigned, signed and real in that order.
  // m is one bit for each lane.
  const char *signature;
  unsigned options;
  unsigned number; // The bytes of a load or a store; or whatever a row's function needs.
  void (*execute)(struct wave *wave, const struct machine_instruction *instruction);
  int128 (*integer)(struct lane *lane);
  double (*real)(struct lane *lane);
};

// Each table ends with a row of zeros. They are not constant, so that a test can plant faults.
extern struct row vector_rows[], scalar_rows[], memory_rows[], control_rows[];
extern struct row *const row_tables[4];

// Sets the instruction's row, variant, form and signature. Returns false for an unknown mnemonic.
bool row_find(const char *mnemonic, struct machine_instruction *instruction);
struct list row_mnemonics(const struct row *row);

void execute_arithmetic(struct wave *wave, const struct machine_instruction *instruction);
void execute_nothing(struct wave *wave, const struct machine_instruction *instruction);

// Returns the width of a letter of a signature.
static inline unsigned letter_bits(char letter) {
  return letter == 'U' || letter == 'I' || letter == 'd' || letter == 'P' ? 64
         : letter == 'h' || letter == 's' || letter == 'e'                ? 16
                                                                          : 32;
}

uint64_t bits_of_real(double real, unsigned bits);
double half_to_double(uint16_t bits);
uint16_t double_to_half(double real);

// A table of arithmetic is read twice: first for the rows' functions, and then for the rows.
#define DEFINE_INTEGER(id, names, variants, signature, options, value)          \
  static int128 compute_##id(struct lane *lane) {                               \
    __attribute__((unused)) const int128 a = lane->a, b = lane->b, c = lane->c; \
    __attribute__((unused)) const double x = lane->x, y = lane->y, z = lane->z; \
    return value;                                                               \
  }
#define DEFINE_REAL(id, names, variants, signature, options, value)             \
  static double compute_##id(struct lane *lane) {                               \
    __attribute__((unused)) const int128 a = lane->a, b = lane->b;              \
    __attribute__((unused)) const double x = lane->x, y = lane->y, z = lane->z; \
    return value;                                                               \
  }
#define LIST_INTEGER(id, names, variants, signature, options, value) \
  {names, variants, signature, options, .execute = execute_arithmetic, .integer = compute_##id},
#define LIST_REAL(id, names, variants, signature, options, value) \
  {names, variants, signature, options, .execute = execute_arithmetic, .real = compute_##id},
