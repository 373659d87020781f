"""A second model of the arithmetic instructions, written from their descriptions in AMD's manuals.

A type is that of the result, then those of the sources. T is the type in which the mnemonic ends.
`old` is the destination's earlier value, `bit` is SCC or a lane's bit of a mask, and `width` is the
number of bits of T. directed.py draws the other special sources.
"""

import math
import operator
from fractions import Fraction
from typing import Any, Callable

from harness import Real, bits_of, fused, real_of, rounded, signed

Model = tuple[str, str, Callable[..., Any]]


def digits(value: int, bits: int) -> str:
    return format(value % (1 << bits), f"0{bits}b")


def parts(value: int, bits: int, has_sign: bool = False) -> list[int]:
    pieces = [value >> at & (1 << bits) - 1 for at in range(0, 32, bits)]
    return [signed(piece, bits) for piece in pieces] if has_sign else pieces


def joined(pieces: list[int], bits: int) -> int:
    return sum(piece % (1 << bits) << bits * i for i, piece in enumerate(pieces))


def clamped(value: Any, low: int, high: int) -> int:
    return 0 if value != value else low if value < low else high if value > high else int(value)


def dot(one: list[int], other: list[int]) -> int:
    return sum(map(operator.mul, one, other))


def permute(high: int, low: int, selectors: int) -> int:
    data = parts(low, 8) + parts(high, 8)
    choices = data + [255 * (data[i] >> 7) for i in (1, 3, 5, 7)] + [0] + [255] * 243
    return joined([choices[selector] for selector in parts(selectors, 8)], 8)


def ordered(*reals: float) -> list[float]:
    return sorted((x for x in reals if x == x), key=lambda x: (x, math.copysign(1, x))) or [
        math.nan
    ]


def strict(result: float, *reals: float) -> float:
    return math.nan if any(x != x for x in reals) else result


def whole(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


def flushed(x: float) -> float:
    return math.copysign(0, x) if abs(x) < 2.0**-126 else x


def unfused(x: float, y: float, z: float) -> float:
    return flushed(rounded(flushed(rounded(flushed(x) * flushed(y), 32)) + flushed(z), 32))


def scaled(x: float, exponent: int) -> Real:
    return (
        Fraction(x) * Fraction(2) ** clamped(exponent, -3000, 3000) if 0 < abs(x) < math.inf else x
    )


def class_of(word: int, bits: int) -> int:
    x, least = real_of(word, bits), 2.0 ** {16: -14, 32: -126, 64: -1022}[bits]
    if x != x:
        return word >> {16: 9, 32: 22, 64: 51}[bits] & 1
    kinds = [
        x == -math.inf,
        x <= -least,
        x < 0,
        word >> bits - 1,
        x == 0,
        x < least,
        x < math.inf,
        1,
    ]
    return 2 + [bool(kind) for kind in kinds].index(True)


def bfloat(word: int) -> int:
    return round(Fraction(word, 65536))


F = "{f16,f32,f64}"
I16_32 = "{u16,i16,u32,i32}"
RELATIONS = {
    "lt": operator.lt,
    "le": operator.le,
    "eq": operator.eq,
    "ge": operator.ge,
    "gt": operator.gt,
    "lg": lambda x, y: x < y or x > y,
}


def negation(relation: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, y: not relation(x, y)


COMPARISONS: list[Model] = [
    *(
        (
            f"v_cmp_{name}_{{u16,i16,u32,i32,u64,i64,f16,f32,f64}} v_cmpx_{name}_{{i32,f32}} "
            f"s_cmp_{name}_{{u32,i32,u64,f16,f32}}",
            "bit T T",
            holds,
        )
        for name, holds in RELATIONS.items()
    ),
    *(
        (f"v_cmp_n{name}_{F} s_cmp_n{name}_f32", "bit T T", negation(holds))
        for name, holds in RELATIONS.items()
    ),
    ("v_cmp_ne_{u,i}{16,32,64}", "bit T T", operator.ne),
    (f"v_cmp_o_{F}", "bit T T", lambda x, y: x == x and y == y),
    (f"v_cmp_u_{F}", "bit T T", lambda x, y: x != x or y != y),
    (f"v_cmp_class_{F}", "bit raw u32 width", lambda a, b, n: b >> class_of(a, n) & 1),
    ("s_bitcmp0_b{32,64}", "bit T u32 width", lambda a, b, n: digits(a, n)[~(b % n)] == "0"),
    ("s_bitcmp1_b{32,64}", "bit T u32 width", lambda a, b, n: digits(a, n)[~(b % n)] == "1"),
]

# These set SCC if their result is not zero.
SCALAR_LOGIC: list[Model] = [
    ("s_not_b{32,64}", "T T", lambda a: -1 - a),
    (
        "s_wqm_b{32,64}",
        "T T width",
        lambda a, n: joined([15 * bool(a >> at & 15) for at in range(0, n, 4)], 4),
    ),
    ("s_abs_i32", "T T", abs),
    ("s_absdiff_i32", "T T T", lambda a, b: abs(signed(a - b, 32))),
    ("s_bcnt1_i32_b{32,64}", "i32 T width", lambda a, n: digits(a, n).count("1")),
    ("s_bcnt0_i32_b{32,64}", "i32 T width", lambda a, n: digits(a, n).count("0")),
    ("s_and_b{32,64}", "T T T", operator.and_),
    ("s_or_b{32,64}", "T T T", operator.or_),
    ("s_xor_b{32,64}", "T T T", operator.xor),
    ("s_{andn2,and_not1}_b{32,64}", "T T T", lambda a, b: a - (a & b)),
    ("s_{orn2,or_not1}_b{32,64}", "T T T", lambda a, b: a | -1 - b),
    ("s_nand_b{32,64}", "T T T", lambda a, b: ~a | ~b),
    ("s_nor_b{32,64}", "T T T", lambda a, b: ~a & ~b),
    ("s_xnor_b{32,64}", "T T T", lambda a, b: ~a ^ b),
    ("s_lshl_b{32,64}", "T T u32 width", lambda a, b, n: a * 2 ** (b % n)),
    ("s_lshr_b{32,64} s_ashr_i{32,64}", "T T u32 width", lambda a, b, n: a // 2 ** (b % n)),
    ("s_bfe_u{32,64}", "T T field width", lambda a, b, n: a // 2 ** (b % n) % 2 ** (b >> 16)),
    ("s_bfe_i{32,64}", "T T field width", lambda a, b, n: signed(a // 2 ** (b % n), b >> 16)),
]

# These set SCC, or a lane's carry, if their result does not fit its type.
CARRYING: list[Model] = [
    ("s_add{,_co}_{u32,i32} v_add_co_u32", "T T T", operator.add),
    ("s_sub{,_co}_{u32,i32} v_sub_co_u32", "T T T", operator.sub),
    ("v_subrev_co_u32", "T T T", lambda a, b: b - a),
    ("s_addk{,_co}_i32", "T short old", operator.add),
    ("{s_addc,s_add_co_ci,v_addc_co,v_add_co_ci}_u32", "T T T bit", lambda a, b, c: a + b + c),
    ("{s_subb,s_sub_co_ci,v_subb_co,v_sub_co_ci}_u32", "T T T bit", lambda a, b, c: a - b - c),
    ("v_{subbrev_co,subrev_co_ci}_u32", "T T T bit", lambda a, b, c: b - a - c),
    ("s_lshl1_add_u32", "T T T", lambda a, b: 2 * a + b),
    ("s_lshl2_add_u32", "T T T", lambda a, b: 4 * a + b),
    ("s_lshl3_add_u32", "T T T", lambda a, b: 8 * a + b),
    ("s_lshl4_add_u32", "T T T", lambda a, b: 16 * a + b),
    ("v_mad{,_co}_u64_u32", "u64 T T u64", lambda a, b, c: a * b + c),
]

# These give a result and a flag.
FLAGGING: list[Model] = [
    ("s_min_{u32,i32}", "T T T", lambda a, b: (min(a, b), a < b)),
    ("s_max_{u32,i32}", "T T T", lambda a, b: (max(a, b), a >= b)),
    ("v_mad{,_co}_i64_i32", "i64 T T i64", lambda a, b, c: (a * b + c, (a * b + c) >> 64 & 1)),
]

INTEGERS: list[Model] = [
    ("s_mov_b{32,64} v_mov_b{16,32,64} v_accvgpr_{read,write,mov}_b32", "T T", lambda a: a),
    ("v_not_b{16,32}", "T T", lambda a: -1 - a),
    ("s_movk_i32", "T short", lambda a: a),
    ("s_mulk_i32", "T short old", operator.mul),
    ("s_brev_b{32,64} v_bfrev_b32", "T T width", lambda a, n: int(digits(a, n)[::-1], 2)),
    ("s_sext_i32_i8", "i32 u32", lambda a: signed(a, 8)),
    ("s_sext_i32_i16 v_cvt_i32_i16 v_cvt_u32_u16", "i32 T", lambda a: a),
    (
        "s_{ff1,ctz}_i32_b{32,64} v_ffbl_b32 v_ctz_i32_b32",
        "i32 T width",
        lambda a, n: digits(a, n)[::-1].find("1"),
    ),
    (
        "s_flbit_i32_b{32,64} s_clz_i32_u{32,64} v_ffbh_u32 v_clz_i32_u32",
        "i32 T width",
        lambda a, n: digits(a, n).find("1"),
    ),
    ("s_{flbit,cls}_i32 v_{ffbh,cls}_i32", "T T", lambda a: digits(a, 32).find("10"[a < 0])),
    ("s_add_nc_u64 v_add{,_nc}_" + I16_32 + " v_pk_add_{u16,i16}", "T T T", operator.add),
    ("s_sub_nc_u64 v_sub{,_nc}_" + I16_32 + " v_pk_sub_{u16,i16}", "T T T", operator.sub),
    ("v_subrev{,_nc}_u{16,32}", "T T T", lambda a, b: b - a),
    ("s_mul_{i32,u64} v_mul_lo_u{16,32} v_pk_mul_lo_u16", "T T T", operator.mul),
    ("{s,v}_mul_hi_{u32,i32}", "T T T", lambda a, b: a * b // 2**32),
    ("v_mul_u32_u24", "u32 T T", operator.mul),
    ("v_mul_i32_i24", "i32 T T", operator.mul),
    ("v_mul_hi_{u32_u24,i32_i24}", "i32 T T", lambda a, b: a * b // 2**32),
    ("v_mad_{u32_u24,u32_u16,i32_i24,i32_i16}", "i32 T T i32", lambda a, b, c: a * b + c),
    ("v_{mad,mad_legacy,pk_mad}_{u16,i16}", "T T T T", lambda a, b, c: a * b + c),
    ("s_cselect_b{32,64}", "T T T bit", lambda a, b, c: (b, a)[c]),
    ("s_cmov_b{32,64}", "T T old bit", lambda a, b, c: (b, a)[c]),
    ("v_cndmask_b{16,32}", "T T T bit", lambda a, b, c: (a, b)[c]),
    (
        "s_bfm_b{32,64} v_bfm_b32",
        "T u32 u32 width",
        lambda a, b, n: int("0" + "1" * (a % n) + "0" * (b % n), 2),
    ),
    ("s_bitset0_b{32,64}", "T u32 old width", lambda a, b, n: b - (b & 2 ** (a % n))),
    ("s_bitset1_b{32,64}", "T u32 old width", lambda a, b, n: b | 2 ** (a % n)),
    ("s_pack_ll_b32_b16 v_pack_b32_f16", "u32 u16 u16", lambda a, b: joined([a, b], 16)),
    ("s_pack_lh_b32_b16", "u32 u32 u32", lambda a, b: joined([a, b >> 16], 16)),
    ("s_pack_hl_b32_b16", "u32 u32 u32", lambda a, b: joined([a >> 16, b], 16)),
    ("s_pack_hh_b32_b16", "u32 u32 u32", lambda a, b: joined([a >> 16, b >> 16], 16)),
    (
        "v_sat_pk_u8_i16",
        "u16 u32",
        lambda a: joined([clamped(half, 0, 255) for half in parts(a, 16, True)], 8),
    ),
    ("v_cvt_pk_u16_u32", "u32 T T", lambda *both: joined([min(a, 65535) for a in both], 16)),
    (
        "v_cvt_pk_i16_i32",
        "u32 T T",
        lambda *both: joined([clamped(a, -32768, 32767) for a in both], 16),
    ),
    ("v_and_b{16,32}", "T T T", operator.and_),
    ("v_or_b{16,32}", "T T T", operator.or_),
    ("v_xor_b{16,32}", "T T T", operator.xor),
    ("v_xnor_b32", "T T T", lambda a, b: ~a ^ b),
    ("v_bcnt_u32_b32", "T T T", lambda a, b: digits(a, 32).count("1") + b),
    ("v_mbcnt_lo_u32_b32", "T T T lane", lambda a, b, n: digits(a, 64)[::-1][:n].count("1") + b),
    (
        "v_mbcnt_hi_u32_b32",
        "T T T lane",
        lambda a, b, n: digits(a, 32)[::-1][: max(n - 32, 0)].count("1") + b,
    ),
    (f"v_min_{I16_32} v_pk_min_{{u16,i16}}", "T T T", min),
    (f"v_max_{I16_32} v_pk_max_{{u16,i16}}", "T T T", max),
    (f"v_min3_{I16_32}", "T T T T", min),
    (f"v_max3_{I16_32}", "T T T T", max),
    (f"v_med3_{I16_32}", "T T T T", lambda *three: sorted(three)[1]),
    ("v_minmax_{u32,i32}", "T T T T", lambda a, b, c: max(min(a, b), c)),
    ("v_maxmin_{u32,i32}", "T T T T", lambda a, b, c: min(max(a, b), c)),
    ("v_lshlrev_b{16,32,64} v_pk_lshlrev_b16", "T count T width", lambda a, b, n: b * 2 ** (a % n)),
    (
        "v_lshrrev_b{16,32,64} v_ashrrev_i{16,32,64} v_pk_{lshrrev_b16,ashrrev_i16}",
        "T count T width",
        lambda a, b, n: b // 2 ** (a % n),
    ),
    ("v_add3_u32", "T T T T", lambda *three: sum(three)),
    ("v_or3_b32", "T T T T", lambda a, b, c: a | b | c),
    ("v_xor3_b32", "T T T T", lambda a, b, c: a ^ b ^ c),
    ("v_and_or_b32", "T T T T", lambda a, b, c: a & b | c),
    ("v_xad_u32", "T T T T", lambda a, b, c: (a ^ b) + c),
    ("v_lshl_add_u32", "T T T T", lambda a, b, c: a * 2 ** (b % 32) + c),
    ("v_lshl_or_b32", "T T T T", lambda a, b, c: a * 2 ** (b % 32) | c),
    ("v_add_lshl_u32", "T T T T", lambda a, b, c: (a + b) * 2 ** (c % 32)),
    ("v_lshl_add_u64", "T T small T", lambda a, b, c: a * 2**b + c),
    ("v_bfe_u32", "T T T T", lambda a, b, c: a // 2 ** (b % 32) % 2 ** (c % 32)),
    ("v_bfe_i32", "T T T T", lambda a, b, c: signed(a // 2 ** (b % 32), c % 32)),
    ("v_bfi_b32", "T T T T", lambda a, b, c: c ^ (b ^ c) & a),
    ("v_alignbit_b32", "T T T T", lambda a, b, c: joined([b, a], 32) // 2 ** (c % 32)),
    ("v_alignbyte_b32", "T T T T", lambda a, b, c: joined([b, a], 32) // 256 ** (c % 4)),
    ("v_perm_b32", "T T T selectors", permute),
    (
        "v_sad_u{8,16,32}",
        "u32 u32 u32 u32 width",
        lambda a, b, c, n: sum(abs(i - j) for i, j in zip(parts(a, n), parts(b, n))) + c,
    ),
    (
        "v_dot4_u32_u8 v_dot4_i32_iu8 v_dot2_u32_u16",
        "u32 u32 u32 u32 width",
        lambda a, b, c, n: dot(parts(a, n), parts(b, n)) + c,
    ),
    (
        "v_dot4_i32_i8 v_dot2_i32_i16",
        "u32 u32 u32 u32 width",
        lambda a, b, c, n: dot(parts(a, n, True), parts(b, n, True)) + c,
    ),
    (
        "v_dot4c_i32_i8 v_dot2c_i32_i16",
        "u32 u32 u32 old width",
        lambda a, b, c, n: dot(parts(a, n, True), parts(b, n, True)) + c,
    ),
]

REALS: list[Model] = [
    ("v_cvt_u32_f{32,64} s_cvt_u32_f32", "u32 T", lambda x: clamped(x, 0, 2**32 - 1)),
    ("v_cvt_i32_f{32,64} s_cvt_i32_f32", "i32 T", lambda x: clamped(x, -(2**31), 2**31 - 1)),
    ("v_cvt_u16_f16", "u16 T", lambda x: clamped(x, 0, 65535)),
    ("v_cvt_i16_f16", "i16 T", lambda x: clamped(x, -32768, 32767)),
    ("v_frexp_exp_i32_f{32,64}", "i32 T", lambda x: math.frexp(x)[1]),
    (f"v_frexp_mant_{F}", "T T", lambda x: math.frexp(x)[0]),
    (
        "v_cvt_pk_f16_f32",
        "u32 number number",
        lambda *both: joined([bits_of(real_of(a, 32), 16) for a in both], 16),
    ),
    ("v_cvt_pk_bf16_f32", "u32 number number", lambda *both: joined([*map(bfloat, both)], 16)),
    ("v_cvt_f32_{u32,i32,f16,f64} s_cvt_f32_{u32,i32,f16}", "f32 T", lambda x: x),
    ("v_cvt_f64_{u32,i32,f32}", "f64 T", lambda x: x),
    ("v_cvt_f16_{u16,i16,f32} s_cvt_f16_f32", "f16 T", lambda x: x),
    ("s_cvt_hi_f32_f16", "f32 u32", lambda a: real_of(a >> 16, 16)),
    ("v_cvt_f32_ubyte0", "f32 u32", lambda a: parts(a, 8)[0]),
    ("v_cvt_f32_ubyte1", "f32 u32", lambda a: parts(a, 8)[1]),
    ("v_cvt_f32_ubyte2", "f32 u32", lambda a: parts(a, 8)[2]),
    ("v_cvt_f32_ubyte3", "f32 u32", lambda a: parts(a, 8)[3]),
    (f"v_trunc_{F} s_trunc_f32", "T T", whole(math.trunc)),
    (f"v_floor_{F} s_floor_f32", "T T", whole(math.floor)),
    (f"v_ceil_{F} s_ceil_f32", "T T", whole(math.ceil)),
    (f"v_rndne_{F} s_rndne_f32", "T T", whole(round)),
    (f"v_rcp_{F} v_rcp_iflag_f32", "T square", lambda x: 1 / x),
    (f"v_rsq_{F}", "T square", lambda x: x**-0.5),
    (f"v_sqrt_{F}", "T square", lambda x: x**0.5),
    (f"v_add_{F} v_pk_add_f{{16,32}} s_add_f32", "T T T", operator.add),
    ("v_sub_f{16,32} s_sub_f32", "T T T", operator.sub),
    ("v_subrev_f{16,32}", "T T T", lambda x, y: y - x),
    (f"v_mul_{F} v_pk_mul_f{{16,32}} s_mul_f{{16,32}}", "T T T", operator.mul),
    (f"v_min{{,_num}}_{F} v_pk_min_f16 s_min_f32", "T T T", lambda *both: ordered(*both)[0]),
    (f"v_max{{,_num}}_{F} v_pk_max_f16 s_max_f32", "T T T", lambda *both: ordered(*both)[-1]),
    (f"v_minimum_{F}", "T T T", lambda *both: strict(ordered(*both)[0], *both)),
    (f"v_maximum_{F}", "T T T", lambda *both: strict(ordered(*both)[-1], *both)),
    ("v_ldexp_f{32,64}", "T T i32", scaled),
    ("v_ldexp_f16", "T T i16", scaled),
    (f"v_{{fma,fmaak,fmamk}}_{F} v_fma_legacy_f16 v_pk_fma_f{{16,32}}", "T T T T", fused),
    (f"v_fmac_{F} s_fmac_f32", "T T T old", fused),
    ("v_{mad,madak,madmk,mad_mix}_f32", "T T T T", unfused),
    ("v_mac_f32", "T T T old", unfused),
    ("v_fma_mix_f32", "T T T T", fused),
    ("v_fma_mix{lo,hi}_f16", "T f32 f32 f32", lambda *three: rounded(fused(*three), 32)),
    ("v_mad_mix{lo,hi}_f16", "T f32 f32 f32", unfused),
    ("v_min3{,_num}_f{16,32}", "T T T T", lambda *three: ordered(*three)[0]),
    ("v_max3{,_num}_f{16,32}", "T T T T", lambda *three: ordered(*three)[-1]),
    (
        "v_med3{,_num}_f{16,32}",
        "T T T T",
        lambda *three: ordered(*three)[len(ordered(*three)) // 3],
    ),
    ("v_minmax{,_num}_f{16,32}", "T T T T", lambda x, y, z: ordered(ordered(x, y)[0], z)[-1]),
    ("v_maxmin{,_num}_f{16,32}", "T T T T", lambda x, y, z: ordered(ordered(x, y)[-1], z)[0]),
    ("v_minimum3_f{16,32}", "T T T T", lambda *three: strict(ordered(*three)[0], *three)),
    ("v_maximum3_f{16,32}", "T T T T", lambda *three: strict(ordered(*three)[-1], *three)),
    (
        "v_minimummaximum_f{16,32}",
        "T T T T",
        lambda x, y, z: strict(ordered(ordered(x, y)[0], z)[-1], x, y, z),
    ),
    (
        "v_maximumminimum_f{16,32}",
        "T T T T",
        lambda x, y, z: strict(ordered(ordered(x, y)[-1], z)[0], x, y, z),
    ),
]
