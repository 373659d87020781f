// Floating-point operations. Where LLVM allows more than one result, as under fast-math flags or
// with denormals that may be flushed, the result is unspecified, and is not compared.
#include "execute/ir/operations.h"

#include <math.h>
#include <string.h>

static int bias_of(const struct type *type) {
  return (1 << (type->bits - type->fraction_bits - 2)) - 1;
}

double real_decode(uint128 bits, const struct type *type) {
  int bias = bias_of(type), fraction_bits = (int)type->fraction_bits,
      exponent = (int)(bits >> fraction_bits) & (2 * bias + 1);
  uint64_t fraction = (uint64_t)(bits & mask_of(type->fraction_bits));
  double size = exponent > 2 * bias ? (fraction ? NAN : INFINITY)
                : exponent          ? ldexp((double)(fraction | 1ULL << fraction_bits),
                                            exponent - bias - fraction_bits)
                                    : ldexp((double)fraction, 1 - bias - fraction_bits);
  return bits >> (type->bits - 1) ? -size : size;
}

struct scalar real_encode(long double real, const struct type *type) {
  int bias = bias_of(type), fraction_bits = (int)type->fraction_bits;
  uint128 infinity = (uint128)(2 * bias + 1) << fraction_bits, sign = (uint128)(signbit(real) != 0)
                                                                      << (type->bits - 1);
  if (isnan(real))
    return (struct scalar){infinity | (uint128)1 << (fraction_bits - 1), SOME_NAN};
  int exponent = real == 0 || isinf(real) ? 0 : ilogbl(real);
  exponent = exponent < 1 - bias || real == 0 ? 1 - bias : exponent;
  if (isinf(real) || exponent > bias)
    return (struct scalar){.bits = sign | infinity};
  // The significand's leading bit adds one to the exponent's field, and so does a carry out of it.
  uint64_t significand = (uint64_t)rintl(ldexpl(fabsl(real), fraction_bits - exponent));
  return (struct scalar){.bits = sign |
                                 (((uint128)(exponent + bias - 1) << fraction_bits) + significand)};
}

static void weaken(struct computation *own, bool applies, enum value_state state) {
  own->state = applies ? worse_state(own->state, state) : own->state;
}

#define HAS(flag) (own->instruction->flags & (flag))

// Applies the flags that hold for operands and results alike.
static double checked(struct computation *own, double real, const struct type *type) {
  weaken(own, !own->state && ((HAS(NNAN) && isnan(real)) || (HAS(NINF) && isinf(real))), POISON);
  weaken(own, HAS(FLUSHES) && real != 0 && fabs(real) < ldexp(1, 1 - bias_of(type)), UNSPECIFIED);
  return real;
}

static double operand(struct computation *own, size_t index) {
  return checked(own, real_decode(own->operands[index].bits, own->from), own->from);
}

static uint128 finish(struct computation *own, long double exact) {
  struct scalar rounded = real_encode(exact, own->to);
  checked(own, (double)exact, own->to);
  weaken(own, checked(own, real_decode(rounded.bits, own->to), own->to) == 0 && HAS(NSZ),
         UNSPECIFIED);
  weaken(own, true, rounded.state);
  return rounded.bits;
}

static double rounded(const struct computation *own, double real) {
  return real_decode(real_encode(real, own->to).bits, own->to);
}

// Returns `real`, which is unspecified under any of the flags.
static double unless(struct computation *own, unsigned flags, double real) {
  weaken(own, HAS(flags | REASSOC), UNSPECIFIED);
  return real;
}

// A product that may be fused with a sum has one value only if it is exact.
static double multiply(struct computation *own, double x, double y) {
  // The error of a tiny product would itself be too small for a double.
  bool is_tiny = x != 0 && y != 0 && fabs(x * y) < 0x1p-968;
  return unless(own, is_tiny || fma(x, y, -rounded(own, x * y)) != 0 ? CONTRACT : 0, x * y);
}

// LLVM fuses x + x as a product with 2, which then does not overflow. Where there are no
// infinities, it also fuses (x + 1) * y into x * y + y, which does not round the sum.
static double add(struct computation *own, double x, double y) {
  if (x == y && isinf(rounded(own, x + y)) && !isinf(x))
    return unless(own, CONTRACT, x + y);
  double sum = rounded(own, x + y);
  bool may_fuse = HAS(NINF) && (fabs(x) == 1 || fabs(y) == 1);
  return unless(own, may_fuse && (sum - x != y || sum - y != x) ? CONTRACT : 0, x + y);
}

// Where there are no infinities, LLVM contracts a narrowing and a widening to nothing. It also
// contracts two narrowings to one, which matters if the float between them may be a tie.
static double narrow(struct computation *own, double x) {
  bool may_be_tie = own->to->bits == 32 && !(real_encode(x, own->to).bits & 0xfff);
  return unless(
      own, AFN | ((HAS(NINF) || may_be_tie) && rounded(own, x) != x && !isnan(x) ? CONTRACT : 0),
      x);
}

// A double holds the sum of a half's product and a half closely enough to round it only once.
static double fuse(struct computation *own, double x, double y, double z) {
  weaken(own, own->to->fraction_bits == 7, UNSPECIFIED);
  return unless(own, 0, own->to->bits == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z));
}

static double fuse_or_not(struct computation *own, double x, double y, double z) {
  double fused = rounded(own, fuse(own, x, y, z)),
         apart = rounded(own, rounded(own, checked(own, x * y, own->to)) + z);
  weaken(own, real_encode(fused, own->to).bits != real_encode(apart, own->to).bits, UNSPECIFIED);
  return fused;
}

static double divide(struct computation *own, double x, double y) {
  return unless(own, ARCP | AFN | CONTRACT * (own->to->bits == 16) | (y == 0 ? NSZ : 0), x / y);
}

enum nan_rule { NUMBER_WINS, NAN_WINS, OLD_RULE };

// minnum and maxnum have changed their meaning for a signalling NaN, and for zeros of both signs.
static double extreme(struct computation *own, double x, double y, bool is_max,
                      enum nan_rule rule) {
  for (size_t i = 0; i < 2; i++)
    weaken(own,
           rule == OLD_RULE && isnan(i ? y : x) &&
               !(own->operands[i].bits >> (own->from->fraction_bits - 1) & 1),
           UNSPECIFIED);
  weaken(own, rule == OLD_RULE && x == y && !signbit(x) != !signbit(y), UNSPECIFIED);
  if (isnan(x) || isnan(y))
    return rule == NAN_WINS ? NAN : isnan(x) ? y : x;
  return (x < y || (x == y && signbit(x))) == is_max ? y : x;
}

// Changes only the sign, so that even a NaN keeps its other bits.
static uint128 with_sign(struct computation *own, bool is_negative) {
  weaken(own, operand(own, 0) == 0 && HAS(NSZ), UNSPECIFIED);
  weaken(own, own->operands[0].state == SOME_NAN, SOME_NAN);
  return (own->operands[0].bits & mask_of(own->from->bits - 1)) | (uint128)is_negative
                                                                      << (own->from->bits - 1);
}

static uint128 copy_sign(struct computation *own) {
  weaken(own, own->operands[1].state == SOME_NAN || (operand(own, 1) == 0 && HAS(NSZ)),
         UNSPECIFIED);
  return with_sign(own, own->operands[1].bits >> (own->from->bits - 1));
}

static uint128 to_integer(struct computation *own, bool is_signed, bool saturates) {
  double whole = trunc(real_decode(own->operands[0].bits, own->from));
  unsigned bits = own->to->bits - is_signed;
  double end = ldexp(1, (int)bits), least = is_signed ? -end : 0;
  if (whole >= least && whole < end)
    return whole < 0 ? -(uint128)-whole : (uint128)whole;
  weaken(own, !saturates && !own->state, POISON);
  uint128 most = bits ? mask_of(bits) : 0;
  return isnan(whole) ? 0 : whole > 0 ? most : is_signed ? ~most : 0;
}

// A long double holds 64 bits, and the bits below those only need to break a tie.
static uint128 from_integer(struct computation *own, bool is_signed) {
  int128 value = as_signed(own->operands[0].bits, own->from->bits);
  weaken(own, !own->state && HAS(NNEG) && value < 0, POISON);
  bool is_negative = is_signed && value < 0;
  uint128 size = is_negative ? -(uint128)value : own->operands[0].bits;
  int shift = 0;
  for (; size >> 64; shift++)
    size = size >> 1 | (size & 1);
  return finish(own, ldexpl((long double)(uint64_t)size, shift) * (is_negative ? -1 : 1));
}

static uint128 compare(struct computation *own, double x, double y) {
  return (own->instruction->number & (x == y  ? IS_EQUAL
                                      : x < y ? IS_LESS
                                      : x > y ? IS_GREATER
                                              : IS_UNORDERED)) != 0;
}

static uint128 is_in_class(struct computation *own, double x) {
  unsigned classes = (unsigned)own->operands[1].bits;
  if (isnan(x)) {
    weaken(own, own->operands[0].state == SOME_NAN && classes % 4 % 3, UNSPECIFIED);
    return classes >> (own->operands[0].bits >> (own->from->fraction_bits - 1) & 1) & 1;
  }
  int rank = isinf(x) ? 3 : x == 0 ? 0 : fabs(x) < ldexp(1, 1 - bias_of(own->from)) ? 1 : 2;
  return classes >> (signbit(x) ? 5 - rank : 6 + rank) & 1;
}

static int exponent_operand(const struct computation *own) {
  int128 exponent =
      as_signed(own->operands[1].bits, own->instruction->operands.items[1].type->element->bits);
  return exponent > 5000 ? 5000 : exponent < -5000 ? -5000 : (int)exponent;
}

#define X operand(own, 0)
#define Y operand(own, 1)
#define Z operand(own, 2)
// clang-format off
#define OPERATIONS \
  ROW(fadd, "fadd", 2, "ff", finish(own, add(own, X, Y))) \
  ROW(fsub, "fsub", 2, "ff", finish(own, add(own, X, -Y))) \
  ROW(fmul, "fmul", 2, "ff", finish(own, multiply(own, X, Y))) \
  ROW(fdiv, "fdiv", 2, "ff", finish(own, divide(own, X, Y))) \
  ROW(fneg, "fneg", 1, "ff", with_sign(own, !(own->operands[0].bits >> (own->from->bits - 1)))) \
  ROW(fpext, "fpext", 1, "ff", finish(own, X)) \
  ROW(fptrunc, "fptrunc", 1, "ff", finish(own, narrow(own, X))) \
  ROW(fptosi, "fptosi", 1, "fi", to_integer(own, true, false)) \
  ROW(fptoui, "fptoui", 1, "fi", to_integer(own, false, false)) \
  ROW(sitofp, "sitofp", 1, "if", from_integer(own, true)) \
  ROW(uitofp, "uitofp", 1, "if", from_integer(own, false)) \
  ROW(fptosi_sat, "fptosi.sat.", 1, "fi", to_integer(own, true, true)) \
  ROW(fptoui_sat, "fptoui.sat.", 1, "fi", to_integer(own, false, true)) \
  ROW(fabs, "fabs.", 1, "ff", with_sign(own, false)) \
  ROW(copysign, "copysign.", 2, "ff", copy_sign(own)) \
  ROW(sqrt, "sqrt.", 1, "ff", finish(own, unless(own, AFN | CONTRACT, sqrt(X)))) \
  ROW(fma, "fma.", 3, "ff", finish(own, fuse(own, X, Y, Z))) \
  ROW(fmuladd, "fmuladd.", 3, "ff", finish(own, fuse_or_not(own, X, Y, Z))) \
  ROW(minnum, "minnum.", 2, "ff", finish(own, extreme(own, X, Y, false, OLD_RULE))) \
  ROW(maxnum, "maxnum.", 2, "ff", finish(own, extreme(own, X, Y, true, OLD_RULE))) \
  ROW(minimum, "minimum.", 2, "ff", finish(own, extreme(own, X, Y, false, NAN_WINS))) \
  ROW(maximum, "maximum.", 2, "ff", finish(own, extreme(own, X, Y, true, NAN_WINS))) \
  ROW(minimumnum, "minimumnum.", 2, "ff", finish(own, extreme(own, X, Y, false, NUMBER_WINS))) \
  ROW(maximumnum, "maximumnum.", 2, "ff", finish(own, extreme(own, X, Y, true, NUMBER_WINS))) \
  ROW(floor, "floor.", 1, "ff", finish(own, floor(X))) \
  ROW(ceil, "ceil.", 1, "ff", finish(own, ceil(X))) \
  ROW(trunc, "trunc.", 1, "ff", finish(own, trunc(X))) \
  ROW(round, "round.", 1, "ff", finish(own, round(X))) \
  ROW(rint, "rint.", 1, "ff", finish(own, rint(X))) \
  ROW(nearbyint, "nearbyint.", 1, "ff", finish(own, rint(X))) \
  ROW(roundeven, "roundeven.", 1, "ff", finish(own, rint(X))) \
  ROW(canonicalize, "canonicalize.", 1, "ff", finish(own, X)) \
  ROW(ldexp, "ldexp.", 2, "ff", finish(own, ldexpl(X, exponent_operand(own)))) \
  ROW(is_fpclass, "is.fpclass.", 2, "fi", is_in_class(own, X))
#define COMPARISON ROW(fcmp, "fcmp", 2, "fi", compare(own, X, Y))

#define ROW(id, name, operands, kinds, value) \
  static uint128 compute_##id(struct computation *own) { return value; }
OPERATIONS COMPARISON
#undef ROW

#define ROW(id, name, operands, kinds, value) {name, operands, kinds, FORM, compute_##id},
const struct operation real_operations[] = {
#define FORM RESULT_PLAIN
  OPERATIONS
#undef FORM
#define FORM RESULT_TRUTH
  COMPARISON
  {0}};
// clang-format on
