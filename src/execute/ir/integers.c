// Operations on integers and pointers. Each row gives the result and the condition for poison.
#include "execute/ir/addresses.h"
#include "execute/ir/operations.h"

// The macros let a row speak of its operands: unsigned as A, B and C, and signed as SA and SB.
#define WIDTH (own->from->bits)
#define A (own->operands[0].bits)
#define B (own->operands[1].bits)
#define C (own->operands[2].bits)
#define SA as_signed(A, WIDTH)
#define SB as_signed(B, WIDTH)
#define MASK mask_of(WIDTH)
#define SMAX (MASK >> 1)
#define HAS(flag) (own->instruction->flags & (flag))
#define WRAPS_UNSIGNED(operator) (__builtin_##operator##_overflow(A, B, &scratch) || scratch > MASK)
#define WRAPS_SIGNED(operator)                                    \
  (__builtin_##operator##_overflow(SA, SB, (int128 *)&scratch) || \
   as_signed(scratch, WIDTH) != (int128)scratch)
#define WRAPS(operator) \
  ((HAS(NUW) && WRAPS_UNSIGNED(operator)) || (HAS(NSW) && WRAPS_SIGNED(operator)))
#define NOTE(overflow) (own->has_overflow = (overflow), false)
#define SHIFT (B % WIDTH)
#define LOST_BITS (A & ~(~(uint128)0 << SHIFT))
#define SATURATED (SA < 0 ? ~SMAX : SMAX)

// Whether the division may be carried out. A division by poison is undefined too.
static bool may_divide(struct computation *own, bool is_signed) {
  if (own->operands[1].state >= POISON || (!B && !own->operands[1].state))
    own->undefined = "divides by zero or by poison";
  else if (is_signed && SB == -1 && !own->operands[1].state &&
           (A == SMAX + 1 || own->state >= POISON))
    own->undefined = "overflows in a signed division";
  return !own->undefined && !own->state;
}

static uint128 quotient(int128 dividend, int128 divisor) {
  return divisor ? (uint128)(dividend / divisor) : 0;
}

static uint128 compare(struct computation *own) {
  uint64_t relations = own->instruction->number;
  bool is_less = relations & IS_SIGNED ? SA < SB : A < B;
  // Only the equality of addresses in different objects is known, and 0 is an address in a segment.
  unsigned space = own->from->space;
  if (own->from->kind == TYPE_POINTER &&
      object_of(flat_address(A, space)) != object_of(flat_address(B, space)) &&
      ((WIDTH == 32 && (!A || !B)) || !(relations & IS_LESS) != !(relations & IS_GREATER)))
    own->state = worse_state(own->state, UNSPECIFIED);
  return (relations & (A == B ? IS_EQUAL : is_less ? IS_LESS : IS_GREATER)) != 0;
}

static uint128 cast_address(struct computation *own) {
  uint64_t flat = flat_address(A, own->from->space), zone = zone_of(flat);
  bool keeps_meaning = own->to->kind == TYPE_INTEGER ? !address_is_arbitrary(A, own->from->space)
                       : own->from->kind == TYPE_INTEGER ? !address_is_arbitrary(A, own->to->space)
                       : own->to->bits == 32 ? zone == zone_of(flat_address(0, own->to->space))
                                             : WIDTH == 64 || A;
  if (!keeps_meaning)
    own->state = worse_state(own->state, UNSPECIFIED);
  return own->from->kind == TYPE_INTEGER ? A : flat;
}

static uint128 reversed(uint128 value, unsigned width, unsigned unit) {
  uint128 result = 0;
  for (unsigned done = 0; done < width; done += unit)
    result = result << unit | (value >> done & mask_of(unit));
  return result;
}

static unsigned trailing_zeros(uint128 value, unsigned width) {
  unsigned count = 0;
  while (count < width && !(value >> count & 1))
    count++;
  return count;
}

static unsigned ones(uint128 value) {
  return (unsigned)(__builtin_popcountll((uint64_t)value) +
                    __builtin_popcountll((uint64_t)(value >> 64)));
}

// Whether a field of bits is not empty. The selectors disagree on an offset or a width that is too
// large.
static bool has_field(struct computation *own) {
  bool fits = B < WIDTH && C < WIDTH;
  own->state = worse_state(own->state, fits ? DEFINED : UNSPECIFIED);
  return fits && C;
}

// clang-format off
#define OPERATIONS \
  ROW(add, "add", 2, "ii", A + B, WRAPS(add)) \
  ROW(sub, "sub", 2, "ii", A - B, WRAPS(sub)) \
  ROW(mul, "mul", 2, "ii", A * B, WRAPS(mul)) \
  ROW(udiv, "udiv", 2, "ii", may_divide(own, false) && B ? A / B : 0, HAS(EXACT) && result * B != A) \
  ROW(sdiv, "sdiv", 2, "ii", may_divide(own, true) ? quotient(SA, SB) : 0, \
      HAS(EXACT) && (result * B & MASK) != A) \
  ROW(urem, "urem", 2, "ii", may_divide(own, false) && B ? A % B : 0, false) \
  ROW(srem, "srem", 2, "ii", may_divide(own, true) ? A - B * quotient(SA, SB) : 0, false) \
  ROW(shl, "shl", 2, "ii", A << SHIFT & MASK, B >= WIDTH || (HAS(NUW) && result >> B != A) || \
      (HAS(NSW) && as_signed(result, WIDTH) >> B != SA)) \
  ROW(lshr, "lshr", 2, "ii", A >> SHIFT, B >= WIDTH || (HAS(EXACT) && LOST_BITS)) \
  ROW(ashr, "ashr", 2, "ii", (uint128)(SA >> SHIFT), B >= WIDTH || (HAS(EXACT) && LOST_BITS)) \
  ROW(and, "and", 2, "ii", A & B, false) \
  ROW(or, "or", 2, "ii", A | B, HAS(DISJOINT) && A & B) \
  ROW(xor, "xor", 2, "ii", A ^ B, false) \
  ROW(trunc, "trunc", 1, "ii", A & mask_of(own->to->bits), \
      (HAS(NUW) && result != A) || (HAS(NSW) && as_signed(A, own->to->bits) != SA)) \
  ROW(zext, "zext", 1, "ii", A, HAS(NNEG) && SA < 0) \
  ROW(sext, "sext", 1, "ii", (uint128)SA, false) \
  ROW(ptrtoint, "ptrtoint", 1, "pi", cast_address(own), false) \
  ROW(inttoptr, "inttoptr", 1, "ip", cast_address(own), false) \
  ROW(addrspacecast, "addrspacecast", 1, "pp", cast_address(own), false) \
  ROW(abs, "abs.", 2, "ii", SA < 0 ? -A : A, B && A == SMAX + 1) \
  ROW(smin, "smin.", 2, "ii", SA < SB ? A : B, false) \
  ROW(smax, "smax.", 2, "ii", SA > SB ? A : B, false) \
  ROW(umin, "umin.", 2, "ii", A < B ? A : B, false) \
  ROW(umax, "umax.", 2, "ii", A > B ? A : B, false) \
  ROW(scmp, "scmp.", 2, "ii", (uint128)COMPARE(SA, SB), false) \
  ROW(ucmp, "ucmp.", 2, "ii", (uint128)COMPARE(A, B), false) \
  ROW(ctpop, "ctpop.", 1, "ii", ones(A), false) \
  ROW(cttz, "cttz.", 2, "ii", trailing_zeros(A, WIDTH), B && !A) \
  ROW(ctlz, "ctlz.", 2, "ii", trailing_zeros(reversed(A, WIDTH, 1), WIDTH), B && !A) \
  ROW(bitreverse, "bitreverse.", 1, "ii", reversed(A, WIDTH, 1), false) \
  ROW(bswap, "bswap.", 1, "ii", reversed(A, WIDTH, 8), false) \
  ROW(fshl, "fshl.", 3, "ii", C % WIDTH ? A << C % WIDTH | B >> (WIDTH - C % WIDTH) : A, false) \
  ROW(fshr, "fshr.", 3, "ii", C % WIDTH ? B >> C % WIDTH | A << (WIDTH - C % WIDTH) : B, false) \
  ROW(uadd_sat, "uadd.sat.", 2, "ii", WRAPS_UNSIGNED(add) ? MASK : A + B, false) \
  ROW(usub_sat, "usub.sat.", 2, "ii", A < B ? 0 : A - B, false) \
  ROW(sadd_sat, "sadd.sat.", 2, "ii", WRAPS_SIGNED(add) ? SATURATED : A + B, false) \
  ROW(ssub_sat, "ssub.sat.", 2, "ii", WRAPS_SIGNED(sub) ? SATURATED : A - B, false) \
  ROW(ushl_sat, "ushl.sat.", 2, "ii", (A << SHIFT & MASK) >> SHIFT == A ? A << SHIFT : MASK, B >= WIDTH) \
  ROW(sshl_sat, "sshl.sat.", 2, "ii", as_signed(A << SHIFT, WIDTH) >> SHIFT == SA ? A << SHIFT : SATURATED, B >= WIDTH) \
  ROW(expect, "expect.", 2, "ii", A, false) \
  ROW(mul_u24, "amdgcn.mul.u24.", 2, "ii", (A & 0xffffff) * (B & 0xffffff), false) \
  ROW(mul_i24, "amdgcn.mul.i24.", 2, "ii", (uint128)(as_signed(A, 24) * as_signed(B, 24)), false) \
  ROW(ubfe, "amdgcn.ubfe.", 3, "ii", has_field(own) ? A >> B & mask_of((unsigned)C) : 0, false) \
  ROW(sbfe, "amdgcn.sbfe.", 3, "ii", has_field(own) ? (uint128)as_signed((uint128)(SA >> B), (unsigned)C) : 0, false) \
  ROW(alignbyte, "amdgcn.alignbyte.", 3, "ii", (A << 32 | B) >> 8 * (C & 3), false)
#define WITH_OVERFLOW \
  ROW(uadd, "uadd.with.overflow.", 2, "ii", A + B, NOTE(WRAPS_UNSIGNED(add))) \
  ROW(usub, "usub.with.overflow.", 2, "ii", A - B, NOTE(WRAPS_UNSIGNED(sub))) \
  ROW(umul, "umul.with.overflow.", 2, "ii", A * B, NOTE(WRAPS_UNSIGNED(mul))) \
  ROW(sadd, "sadd.with.overflow.", 2, "ii", A + B, NOTE(WRAPS_SIGNED(add))) \
  ROW(ssub, "ssub.with.overflow.", 2, "ii", A - B, NOTE(WRAPS_SIGNED(sub))) \
  ROW(smul, "smul.with.overflow.", 2, "ii", A * B, NOTE(WRAPS_SIGNED(mul)))
#define COMPARISON ROW(icmp, "icmp", 2, "xi", compare(own), HAS(SAMESIGN) && (SA < 0) != (SB < 0))

// An operand that is not determined cannot be said to break a promise.
#define ROW(id, name, operands, kinds, value, is_poison) \
  static uint128 compute_##id(struct computation *own) { \
    __attribute__((unused)) uint128 scratch; \
    uint128 result = value; \
    if (!own->state && (is_poison)) \
      own->state = POISON; \
    return result; \
  }
OPERATIONS WITH_OVERFLOW COMPARISON
#undef ROW

#define ROW(id, name, operands, kinds, value, is_poison) {name, operands, kinds, FORM, compute_##id},
const struct operation integer_operations[] = {
#define FORM RESULT_PLAIN
  OPERATIONS
#undef FORM
#define FORM RESULT_WITH_OVERFLOW
  WITH_OVERFLOW
#undef FORM
#define FORM RESULT_TRUTH
  COMPARISON
  {0}};
// clang-format on
