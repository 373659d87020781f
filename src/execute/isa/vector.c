// Makes the table of the vector unit's arithmetic instructions from the rows of vector.def, and has
// the functions that the longer rows call.
#include "execute/isa/bits.h"
#include "execute/isa/rows.h"

#include <float.h>
#include <math.h>
#include <string.h>

static int128 within(int128 value, int128 low, int128 high) {
  return most(low, least(value, high));
}

// The half of a source of 64 bits that op_sel names.
static int128 half_of(const struct lane *lane, int128 source, unsigned index) {
  return low_bits(source >> 32 * (lane->instruction->op_sel >> index & 1), 32);
}

// The halves of a source of 32 bits, in the places that op_sel and op_sel_hi give them.
static int128 halves(const struct lane *lane, int128 source, unsigned index) {
  return low_bits(source >> 16 * (lane->instruction->op_sel >> index & 1), 16) |
         low_bits(source >> 16 * (lane->instruction->op_sel_hi >> index & 1), 16) << 16;
}

static int128 by_truth_table(const struct lane *lane) {
  int128 result = 0;
  for (unsigned term = 0; term < 8; term++)
    if (lane->instruction->truth_table >> term & 1)
      result |= (term & 4 ? lane->a : ~lane->a) & (term & 2 ? lane->b : ~lane->b) &
                (term & 1 ? lane->c : ~lane->c);
  return result;
}

// A selector below 8 takes a byte. The next four spread the sign of a half, and 12 gives zero.
static int128 permuted(int128 bytes, int128 selectors) {
  int128 result = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    int128 selector = selectors >> shift & 255;
    result |= (selector < 8     ? bytes >> 8 * selector & 255
               : selector < 12  ? (bytes >> (16 * (selector - 8) + 15) & 1) * 255
               : selector == 12 ? 0
                                : 255)
              << shift;
  }
  return result;
}

static int128 sum_of_distances(int128 a, int128 b, int width) {
  return a | b ? distance(low_bits(a, width), low_bits(b, width)) +
                     sum_of_distances(a >> width, b >> width, width)
               : 0;
}

// The two bits of `signs` say which sources have signed elements.
static int128 dot(int128 a, int128 b, int width, unsigned signs) {
  int128 sum = 0;
  for (int shift = 0; shift < 32; shift += width)
    sum += (signs & 1 ? signed_bits : low_bits)(a >> shift, width) *
           (signs & 2 ? signed_bits : low_bits)(b >> shift, width);
  return sum;
}

// Returns the bit of v_cmp_class for these bits of a real.
static int class_of(int128 bits, unsigned width) {
  int fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
  int128 size = low_bits(bits, width - 1),
         infinity = low_bits(-1, width - 1) >> fraction_bits << fraction_bits;
  int rank = !size ? 0 : size >> fraction_bits == 0 ? 1 : size < infinity ? 2 : 3;
  return size > infinity ? (int)(size >> (fraction_bits - 1) & 1)
         : size == bits  ? 6 + rank
                         : 5 - rank;
}

static int128 truncated(double x, double low, double high) {
  return isnan(x) ? 0 : (int128)fmax(low, fmin(x, high));
}

static int128 to_bfloat(int128 bits, double x) {
  return isnan(x) ? 0x7fc0
         : x == 0 ? (bits >> 16 & 0x8000)
                  : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// The next two functions pass over a NaN, and put -0 below +0.
static double lower(double x, double y) {
  return isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}

static double higher(double x, double y) {
  return -lower(-x, -y);
}

static double scaled(double x, int128 exponent) {
  return scalbn(x, (int)within(exponent, -4096, 4096));
}

static double fused(unsigned bits, double x, double y, double z) {
  return bits == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
}

static double unfused(double x, double y, double z) {
  float product = (float)(x * y);
  return (float)((fabsf(product) < FLT_MIN ? copysignf(0, product) : product) + z);
}

// Scales one operand of the division z / y, so that its refinement meets no denormal. The flag says
// that the quotient changes, which v_div_fmas undoes.
static double scaled_for_division(struct lane *lane, double x, double y, double z) {
  bool is_double = lane->bits == 64;
  int step = is_double ? 128 : 64, least_exponent = is_double ? -1022 : -126;
  long double smallest = ldexpl(1, least_exponent);
  lane->flag = false;
  if (y == 0 || z == 0 || !isfinite(y) || !isfinite(z))
    return y == 0 || z == 0 ? NAN : x;
  bool has_tiny_inverse = fabsl(1.0L / y) < smallest,
       is_tiny = fabsl((long double)z / y) < smallest;
  if ((lane->flag = ilogb(z) - ilogb(y) >= (is_double ? 768 : 96)))
    return x == y ? ldexp(x, step) : x;
  if (fabs(y) < smallest)
    return ldexp(x, step);
  lane->flag = is_tiny;
  if (has_tiny_inverse)
    return is_tiny && x != y ? x : ldexp(x, -step);
  return (is_tiny ? x == z : ilogb(z) < least_exponent + (is_double ? 53 : 23)) ? ldexp(x, step)
                                                                                : x;
}

// The sum is first rounded to an odd long double where it is inexact, so that it is rounded only
// once.
static double rescaled_quotient(const struct lane *lane, double x, double y, double z) {
  if (!lane->flag || !isfinite(fma(x, y, z)))
    return fused(lane->bits, x, y, z);
  long double sum = fmal(x, y, z), rest = fmal(x, y, z - sum);
  if (rest != 0 && fmodl(ldexpl(frexpl(sum, &(int){0}), LDBL_MANT_DIG), 2) == 0)
    sum = nextafterl(sum, rest * INFINITY);
  sum = ldexpl(sum, (fabs(z) >= 2 ? 1 : -1) * (lane->bits == 64 ? 128 : 64));
  return lane->bits == 64 ? (double)sum : (float)sum;
}

// Returns the quotient x of z / y with its special cases put right.
static double fixed_quotient(unsigned bits, double x, double y, double z) {
  if (y == 0 || z == 0 || !isfinite(y) || !isfinite(z))
    return z / y;
  bool underflows = bits > 16 && ilogb(z) - ilogb(y) < (bits == 64 ? -1075 : -150);
  return copysign(underflows              ? 0
                  : isnan(x) && bits > 16 ? INFINITY
                                          : x,
                  !signbit(y) == !signbit(z) ? 1 : -1);
}

#define INTEGERS "u16 i16 u32 i32 u64 i64"
#define REALS "f16 f32 f64"
#define HAS_NAN (isunordered(x, y) || isnan(z))

#define INTEGER DEFINE_INTEGER
#define REAL DEFINE_REAL
#include "execute/isa/vector.def"
#undef INTEGER
#undef REAL

#define INTEGER LIST_INTEGER
#define REAL LIST_REAL
struct row vector_rows[] = {
#include "execute/isa/vector.def"
    {0}};
