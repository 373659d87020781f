"""Directed cases for memory, control flow and modifiers, whose expected values are spelled out."""

import random
import re
from fractions import Fraction
from typing import Iterator

from harness import ALL, ROW_WORDS, Case, bits_of, case, expand, real_of

ROW = [
    0x8182F384,
    0x05868708,
    0x898A0B8C,
    0x0D8E8F90,
    0x11223344,
    0x55667788,
    0x99AABBCC,
    0xDDEEFF00,
    8,
    9,
    10,
    11,
    12,
    13,
    14,
    15,
]
ONE, TWO, THREE, TINY = 0x3F800000, 0x40000000, 0x40400000, 0x00000100


def leaves(
    about: str, code: str, lanes: int = 1, gpu: str = "gfx90a", **registers: int | list[int]
) -> Case:
    """Every lane starts with ROW in v[16:31]. A list has a value for each lane."""
    words = [
        (
            lane * ROW_WORDS + int(name[1:]) - 16,
            ALL,
            value[lane] if isinstance(value, list) else value,
        )
        for name, value in registers.items()
        for lane in range(lanes)
    ]
    return case(about, code, [ROW] * lanes, words, gpu)


# Each family's operands for a load into DATA and for a store of it.
FAMILIES = {
    "global": ("DATA, v1, s[2:3] offset:AT", "v1, DATA, s[2:3] offset:AT"),
    "flat": ("DATA, v[2:3] offset:AT", "v[2:3], DATA offset:AT"),
    "scratch": ("DATA, off, s8 offset:AT", "off, DATA, s8 offset:AT"),
    "buffer": ("DATA, off, s[0:3], s9 offset:AT", "DATA, off, s[0:3], s9 offset:AT"),
    "ds": ("DATA, v1 offset:AT", "v1, DATA offset:AT"),
}
SETUP = "v_add_co_u32 v2, vcc, s2, v1; v_mov_b32 v3, s3; s_mov_b32 s8, 32; s_mov_b32 s9, 0x800; "
# What a load of the row's first bytes leaves in a register that held 0x11223344.
LOADS = {
    "ubyte u8": [0x84],
    "sbyte i8": [0xFFFFFF84],
    "ushort u16": [0xF384],
    "sshort i16": [0xFFFFF384],
    "ubyte_d16 d16_u8 u8_d16": [0x11220084],
    "sbyte_d16 d16_i8 i8_d16": [0x1122FF84],
    "short_d16 d16_b16 u16_d16": [0x1122F384],
    "ubyte_d16_hi d16_hi_u8 u8_d16_hi": [0x00843344],
    "sbyte_d16_hi d16_hi_i8 i8_d16_hi": [0xFF843344],
    "short_d16_hi d16_hi_b16 u16_d16_hi": [0xF3843344],
    "dword b32": ROW[:1],
    "dwordx2 b64": ROW[:2],
    "dwordx3 b96": ROW[:3],
    "dwordx4 b128": ROW[:4],
}
# What a store of v[20:23] leaves in the row's first words.
STORES = {
    "byte b8": [0x8182F344],
    "short b16": [0x81823344],
    "byte_d16_hi d16_hi_b8 b8_d16_hi": [0x8182F322],
    "short_d16_hi d16_hi_b16 b16_d16_hi": [0x81821122],
    "dword b32": ROW[4:5],
    "dwordx2 b64": ROW[4:6],
    "dwordx3 b96": ROW[4:7],
    "dwordx4 b128": ROW[4:8],
}


def access(mnemonic: str, first: int, count: int) -> str:
    operands = FAMILIES[mnemonic.split("_")[0]][bool(re.search("store|write", mnemonic))]
    data = f"v[{first}:{first + count - 1}]" if count > 1 else f"v{first}"
    return f"{mnemonic} {operands.replace('DATA', data).replace('AT', '16')}"


def memory_cases() -> Iterator[Case]:
    for family in FAMILIES:
        prepare = SETUP + access(f"{family}_store_b128", 16, 4)
        for is_store, table in enumerate((LOADS, STORES)):
            verbs = ("load read", "store write")[is_store].split()[: 1 + (family == "ds")]
            for suffixes, values in table.items():
                names = suffixes.split()
                for mnemonic in (
                    f"{family}_{verb}_{name}"
                    for verb in verbs
                    for name in (names[-1:] if family == "ds" else names[:2])
                ):
                    code = f"{prepare}; {access(mnemonic, 20, len(values))}; "
                    code += access(f"{family}_load_b128", 24, 4) if is_store else ""
                    words = values + (ROW[:4] if is_store else ROW[4:8])[len(values):]
                    yield case(
                        mnemonic,
                        code,
                        [ROW] * 2,
                        [
                            (ROW_WORDS + 4 + 4 * is_store + i, ALL, word)
                            for i, word in enumerate(words)
                        ],
                    )


def scalar_load_cases() -> Iterator[Case]:
    loads = {
        "u8": [0x84],
        "i8": [0xFFFFFF84],
        "u16": [0xF384],
        "i16": [0xFFFFF384],
        "dword b32": ROW[:1],
        "dwordx2 b64": ROW[:2],
        "dwordx3 b96": ROW[:3],
        "dwordx4 b128": ROW[:4],
        "dwordx8 b256": ROW[:8],
        "dwordx16 b512": ROW,
    }
    clear = "".join(f"s_mov_b32 s{i}, 7; " for i in range(16, 32))
    copy = "".join(f"; v_mov_b32 v{i}, s{i}" for i in range(16, 32))
    for suffixes, values in loads.items():
        for mnemonic in expand(f"s_load_{{{suffixes.replace(' ', ',')}}}"):
            code = f"{clear}{mnemonic} s[16:{15 + len(values)}], s[2:3], 0x40{copy}"
            yield case(
                mnemonic, code, [[0], ROW], [(i, ALL, (values + [7] * 16)[i]) for i in range(16)]
            )


def two_address_cases() -> Iterator[Case]:
    for names, stride in (("{VERB2,OTHER_2addr}", 1), ("{VERB2st64,OTHER_2addr_stride64}", 64)):
        for count in (1, 2):
            size, unit = f"b{32 * count}", 4 * count * stride
            one, other = ("v16", "v17") if count == 1 else ("v[16:17]", "v[18:19]")
            words = [
                (4 + i, ALL, word)
                for i, word in enumerate(ROW[: 2 * count] + ROW[4 + 2 * count:8])
            ]
            for mnemonic in expand(
                f"ds_{names}_{size}".replace("VERB", "read").replace("OTHER", "load")
            ):
                code = (
                    f"ds_write_{size} v1, {one} offset:{3 * unit}; ds_write_{size} v1, "
                    f"{other} offset:{unit}; "
                    f"{mnemonic} v[20:{19 + 2 * count}], v1 offset0:3 offset1:1"
                )
                yield case(mnemonic, code, [ROW], words)
            for mnemonic in expand(
                f"ds_{names}_{size}".replace("VERB", "write").replace("OTHER", "store")
            ):
                code = (
                    f"{mnemonic} v1, {one}, {other} offset0:3 offset1:1; "
                    f"ds_read_{size} v[20:{19 + count}], v1 offset:{3 * unit}; "
                    f"ds_read_{size} v[{20 + count}:{19 + 2 * count}], v1 offset:{unit}"
                )
                yield case(mnemonic, code, [ROW], words)


def control_cases() -> Iterator[Case]:
    # Each setting makes one of the three conditions true. A branch that is taken skips a move.
    settings = {
        "scc": "s_cmp_eq_u32 0, 0; s_mov_b64 vcc, 0; s_mov_b64 exec, 0",
        "vcc": "s_cmp_eq_u32 0, 1; s_mov_b32 vcc_lo, 0; s_mov_b32 vcc_hi, 4; s_mov_b64 exec, 0",
        "exec": "s_cmp_eq_u32 0, 1; s_mov_b64 vcc, 0",
    }
    for mnemonic in expand("s_branch s_cbranch_{scc1,scc0,vccnz,vccz,execnz,execz}"):
        for true, setting in settings.items():
            is_taken = mnemonic == "s_branch" or (true in mnemonic) == mnemonic.endswith(
                ("1", "nz")
            )
            yield leaves(
                mnemonic,
                f"s_mov_b32 s8, 1; {setting}; {mnemonic} .LBB0_1; s_mov_b32 s8, 0; .LBB0_1:; "
                "s_mov_b64 exec, 1; v_mov_b32 v16, s8",
                v16=int(is_taken),
            )
    yield leaves(
        "s_getpc_b64 s_setpc_b64 s_swappc_b64",
        "s_branch .LBB0_1; f:; v_mov_b32 v16, 5; s_setpc_b64 s[30:31]; v_mov_b32 v16, 6; .LBB0_1:; "
        "s_getpc_b64 s[8:9]; s_add_u32 s8, s8, f@rel32@lo+4; s_addc_u32 s9, s9, f@rel32@hi+12; "
        "s_swappc_b64 s[30:31], s[8:9]; v_add_u32 v17, v16, v16; v_sub_u32 v18, s30, s8",
        v16=5,
        v17=10,
    )
    yield leaves("s_endpgm", "v_mov_b32 v16, 5; s_endpgm", v16=ROW[0])
    for barrier in ("s_barrier", "s_barrier_signal -1; s_barrier_wait -1"):
        yield leaves(
            " ".join(re.findall(r"s_\w+", barrier)),
            f"v_lshlrev_b32 v2, 2, v0; ds_write_b32 v2, v0; {barrier}; v_xor_b32 v2, 0x100, v2; "
            "ds_read_b32 v16, v2",
            128,
            v16=[lane ^ 64 for lane in range(128)],
        )
    add = f"v_mov_b32 v17, {TINY:#x}; v_add_f32 v16, v17, v17; "
    read = "s_getreg_b32 s8, hwreg(HW_REG_MODE, 4, 4); v_mov_b32 v18, s8"
    yield leaves("s_round_mode s_getreg_b32", f"s_round_mode 0; {add}{read}", v16=2 * TINY, v18=15)
    for code in (
        "s_denorm_mode 12",
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0",
        "s_mov_b32 s8, 0; s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s8",
    ):
        yield leaves(re.findall(r"s_\w+", code)[-1], f"{code}; {add}{read}", v16=0, v18=12)
    yield leaves(
        "v_readfirstlane_b32",
        "s_mov_b64 exec, 12; v_readfirstlane_b32 s8, v0; s_mov_b64 exec, 15; v_mov_b32 v16, s8",
        4,
        v16=2,
    )
    yield leaves(
        "v_readlane_b32",
        "s_mov_b64 exec, 1; v_readlane_b32 s8, v0, 3; s_mov_b64 exec, 15; v_mov_b32 v16, s8",
        4,
        v16=3,
    )
    yield leaves(
        "v_writelane_b32",
        "s_mov_b64 exec, 0; v_writelane_b32 v24, 5, 1; s_mov_b64 exec, 7",
        3,
        v24=[8, 5, 8],
    )
    yield leaves("v_swap_b32", "v_swap_b32 v24, v25", v24=9, v25=8)
    yield leaves(
        "v_swap_b16", "v_swap_b16 v20.l, v21.h", gpu="gfx1100", v20=0x11225566, v21=0x33447788
    )
    yield leaves("v_movreld_b32", "s_mov_b32 m0, 2; v_movreld_b32 v24, v29", v24=8, v26=13)
    yield leaves("v_movrels_b32", "s_mov_b32 m0, 2; v_movrels_b32 v24, v29", v24=15, v26=10)
    fill = "".join(f"s_mov_b32 s{i}, {i}; " for i in range(16, 24)) + "s_mov_b32 m0, 2; "
    copy = "".join(f"; v_mov_b32 v{i}, s{i}" for i in range(16, 20))
    yield leaves("s_movreld_b32", f"{fill}s_movreld_b32 s16, s20{copy}", v16=16, v18=20, v19=19)
    yield leaves("s_movreld_b32", f"{fill}s_movreld_b32 s16, 1.0{copy}", v18=ONE)
    yield leaves("s_movreld_b64", f"{fill}s_movreld_b64 s[16:17], 2.0{copy}", v18=0, v19=TWO)
    yield leaves(
        "s_movreld_b64", f"{fill}s_movreld_b64 s[16:17], s[20:21]{copy}", v16=16, v18=20, v19=21
    )
    yield leaves("s_movrels_b32", f"{fill}s_movrels_b32 s16, s20{copy}", v16=22, v17=17, v18=18)
    yield leaves(
        "s_movrels_b64", f"{fill}s_movrels_b64 s[16:17], s[20:21]{copy}", v16=22, v17=23, v18=18
    )
    yield leaves(
        "s_set_gpr_idx_on s_set_gpr_idx_off",
        "s_mov_b32 s8, 2; s_set_gpr_idx_on s8, gpr_idx(SRC0); v_mov_b32 v16, v24; "
        "s_set_gpr_idx_off; "
        "v_mov_b32 v17, v24; s_set_gpr_idx_on s8, gpr_idx(DST); v_mov_b32 v18, v25; "
        "s_set_gpr_idx_off",
        v16=10,
        v17=8,
        v18=ROW[2],
        v20=9,
    )
    for mnemonic in expand(
        "s_wait_{alu,loadcnt,storecnt,dscnt,kmcnt,expcnt,samplecnt,bvhcnt} "
        "s_wait_{load,store}cnt_dscnt "
        "s_waitcnt{,_vscnt,_depctr} {s,v}_nop s_{clause,delay_alu,sleep,setprio,sendmsg} "
        "s_{inst_prefetch,set_inst_prefetch_distance} global_{inv,wb} "
        "buffer_{wbinvl1,wbinvl1_vol,gl0_inv,gl1_inv,inv,invl2,wbl2}"
    ):
        yield leaves(mnemonic, f"{mnemonic} 0; v_mov_b32 v16, 5", v16=5, v17=ROW[1])


def modifier_cases() -> Iterator[Case]:
    sdwa = "v_add_u32_sdwa v20, {}, v24 dst_sel:{} dst_unused:UNUSED_{} src0_sel:{} src1_sel:DWORD"
    yield leaves("", sdwa.format("v16", "DWORD", "PAD", "BYTE_1"), v20=0xFB)
    yield leaves("", sdwa.format("sext(v16)", "DWORD", "PAD", "WORD_1"), v20=0xFFFF818A)
    yield leaves("", sdwa.format("v16", "BYTE_1", "PAD", "BYTE_0"), v20=0x8C00)
    yield leaves("", sdwa.format("v16", "BYTE_1", "SEXT", "BYTE_0"), v20=0xFFFF8C00)
    yield leaves("", sdwa.format("v16", "WORD_1", "PRESERVE", "WORD_0"), v20=0xF38C3344)
    yield leaves(
        "",
        "v_add_u32_e64 v20, v16, v16 clamp; v_sub_u32_e64 v21, v24, v25 clamp; "
        "v_add_i32 v22, v16, v16 clamp",
        v20=ALL,
        v21=0,
        v22=0x80000000,
    )
    yield leaves(
        "",
        "v_add_f32_e64 v20, -|-2.0|, 4.0 mul:2; v_add_f32_e64 v21, 2.0, 1.0 clamp; "
        "v_add_f32_e64 v22, 4.0, 2.0 div:2",
        v20=0x40800000,
        v21=ONE,
        v22=THREE,
    )
    yield leaves("", "v_mul_f32_e64 v20, -1.0, 0 clamp", v20=0)
    yield leaves("", "v_pk_add_u16 v22, v20, v21 op_sel:[1,0] op_sel_hi:[0,0]", v22=0xAACC88AA)
    yield leaves(
        "",
        "v_mov_b32 v20, 0x40003c00; v_pk_add_f16 v22, v20, v20 neg_hi:[1,0]; "
        "v_fma_mix_f32 v23, v20, v20, 1.0 op_sel:[1,0,0] op_sel_hi:[1,1,0]",
        v22=0x4000,
        v23=THREE,
    )
    yield leaves(
        "",
        "v_add_nc_u16 v22.h, v20.l, v21.h; v_add_nc_u16 v23, v20, v21 op_sel:[1,0,1]",
        gpu="gfx1100",
        v22=0x88AABBCC,
        v23=0x88AAFF00,
    )
    yield leaves(
        "",
        "v_dual_mov_b32 v24, v25 :: v_dual_add_nc_u32 v25, v24, v26",
        gpu="gfx1100",
        v24=9,
        v25=18,
    )
    yield leaves(
        "",
        "v_cmp_lt_u32 vcc, 1, v0; s_and_saveexec_b64 s[8:9], vcc; v_mov_b32 v24, 1; "
        "s_xor_b64 exec, exec, s[8:9]; v_mov_b32 v25, 2; s_or_b64 exec, exec, s[8:9]",
        3,
        v24=[8, 8, 1],
        v25=[2, 2, 9],
    )
    yield leaves(
        "",
        "s_mov_b32 s8, -2; s_cmpk_lt_i32 s8, 0xffff; s_cselect_b32 s9, 1, 0; s_cmpk_lt_u32 "
        "s8, 0xffff; "
        "s_cselect_b32 s10, 1, 0; v_mov_b32 v16, s9; v_mov_b32 v17, s10",
        v16=1,
        v17=0,
    )
    yield leaves(
        "v_pk_mov_b32", "v_pk_mov_b32 v[16:17], v[24:25], v[26:27] op_sel:[1,0]", v16=9, v17=10
    )
    yield leaves(
        "v_dot4_i32_iu8",
        "v_mov_b32 v20, 0xff; v_dot4_i32_iu8 v16, v20, v20, 0 neg_lo:[1,0,0]",
        v16=-255,
    )
    tables = "v_mov_b32 v20, 0xf0f0f0; v_mov_b32 v21, 0xcccccc; v_mov_b32 v22, 0xaaaaaa; "
    yield leaves(
        "v_bitop3_b32", f"{tables}v_bitop3_b32 v16, v20, v21, v22 bitop3:0x6c", v16=0x6C6C6C
    )
    yield leaves(
        "v_bitop3_b16", f"{tables}v_bitop3_b16 v16, v20, v21, v22 bitop3:0x1b", v16=0x81821B1B
    )


def division_cases() -> Iterator[Case]:
    """The sequences by which a quotient is rounded correctly."""
    wide = (
        "v_div_scale_f64 D, s[8:9], Y, Y, X; v_rcp_f64 R, D; v_fma_f64 E, -D, R, 1.0; "
        "v_fma_f64 R, R, E, R; "
        "v_fma_f64 E, -D, R, 1.0; v_fma_f64 R, R, E, R; v_div_scale_f64 N, vcc, X, Y, X; "
        "v_mul_f64 Q, N, R; "
        "v_fma_f64 E, -D, Q, N; v_div_fmas_f64 Q, E, R, Q; v_div_fixup_f64 X, Q, Y, X"
    )
    narrow = wide.replace("f64", "f32").replace(
        "Q, N; v_div_fmas", "Q, N; v_fma_f32 Q, E, R, Q; v_fma_f32 E, -D, Q, N; v_div_fmas"
    )
    half = (
        "v_cvt_f32_f16 N, X; v_cvt_f32_f16 D, Y; v_rcp_f32 R, D; v_mul_f32 Q, N, R; "
        "v_cvt_f16_f32 Q, Q; {} X, Q, Y, X"
    )
    places = {"X": 16, "Y": 18, "D": 32, "R": 34, "E": 36, "N": 38, "Q": 40}
    generator = random.Random(1)
    for bits, code in (
        (64, wide),
        (32, narrow),
        (16, half.format("v_div_fixup_f16")),
        (16, half.format("v_div_fixup_legacy_f16")),
    ):
        spelled = re.sub(
            "[A-Z]", lambda name: f"v[{places[name[0]]}:{places[name[0]] + (bits == 64)}]", code
        )
        pairs = [
            (
                generator.getrandbits(bits) & ~(1 << bits - 4),
                generator.getrandbits(bits) & ~(1 << bits - 3) | 1,
            )
            for _ in range(62)
        ]
        pairs = [(bits_of(6.0, 16), bits_of(-4.0, 16))] if bits == 16 else pairs
        quotients = [
            bits_of(Fraction(real_of(x, bits)) / Fraction(real_of(y, bits)), bits) for x, y in pairs
        ]
        pairs += [(bits_of(1.0, bits), 0), (bits_of(-1.0, bits), bits_of(float("inf"), bits))]
        quotients += [bits_of(float("inf"), bits), 1 << bits - 1]
        words = [
            (lane * ROW_WORDS + i, ALL, quotient >> 32 * i)
            for lane, quotient in enumerate(quotients)
            for i in (0, 1)
        ]
        yield case(
            " ".join(re.findall(r"v_div\w+", code)),
            spelled,
            [[x, x >> 32, y, y >> 32] for x, y in pairs],
            words,
        )


def all_cases() -> Iterator[Case]:
    for cases in (
        memory_cases,
        scalar_load_cases,
        two_address_cases,
        control_cases,
        modifier_cases,
        division_cases,
    ):
        yield from cases()
