"""Wraps a few instructions into a case for tests/tools/run_kernel, and holds exact arithmetic."""

import json
import math
import re
import struct
from fractions import Fraction
from typing import Any, Sequence

Case = dict[str, Any]
Real = Fraction | float  # A float is a zero, an infinity or a NaN.
FORMATS = {16: ("e", 10, -14), 32: ("f", 23, -126), 64: ("d", 52, -1022)}
ALL = 0xFFFFFFFF
ROW_WORDS = 16


def expand(patterns: str) -> list[str]:
    """Expands braces as a shell does."""
    names = []
    for pattern in patterns.split():
        found = re.search(r"\{([^{}]*)\}", pattern)
        if not found:
            names.append(pattern)
            continue
        for choice in found[1].split(","):
            names += expand(pattern[: found.start()] + choice + pattern[found.end():])
    return names


def signed(value: int, bits: int) -> int:
    return (value + (1 << bits >> 1)) % (1 << bits) - (1 << bits >> 1) if bits else 0


def real_of(word: int, bits: int) -> float:
    return float(struct.unpack(FORMATS[bits][0], word.to_bytes(bits // 8, "little"))[0])


def rounded(value: Real, bits: int) -> float:
    """Rounds once, to the nearest even."""
    if value == 0 or isinstance(value, float) and not math.isfinite(value):
        return float(value)
    _, fraction_bits, least = FORMATS[bits]
    size = abs(Fraction(value))
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, least) - fraction_bits)
    size = round(size / unit) * unit
    result = math.inf if size >= 2 ** (2 - least) else float(size)
    return -result if value < 0 else result


def bits_of(value: Real, bits: int) -> int:
    return int.from_bytes(struct.pack(FORMATS[bits][0], rounded(value, bits)), "little")


def fused(x: float, y: float, z: float) -> Real:
    if not all(map(math.isfinite, (x, y, z))):
        return z if math.isfinite(x) and math.isfinite(y) else x * y + z
    return Fraction(x) * Fraction(y) + Fraction(z) or (x * y + z if z == 0 else 0.0)


def case(
    about: str,
    code: str,
    rows: Sequence[Sequence[int]],
    words: Sequence[tuple[int, int, int]],
    gpu: str = "gfx90a",
) -> Case:
    """Each work-item has a row of 16 words in the one buffer, whose address is in s[2:3].

    v1 is the offset of the row. The code finds the row in v[16:31], and leaves it there. `words`
    holds the index, the mask and the value of each word that is expected afterwards.
    """
    moves = [f"v[{16 + i}:{19 + i}], v1, s[2:3] offset:{4 * i}" for i in range(0, ROW_WORDS, 4)]
    stores = [f"v1, v[{16 + i}:{19 + i}], s[2:3] offset:{4 * i}" for i in range(0, ROW_WORDS, 4)]
    lines = [
        "s_load_dwordx2 s[2:3], s[4:5], 0x0",
        "v_lshlrev_b32_e32 v1, 6, v0",
        *(f"global_load_dwordx4 {move}" for move in moves),
        *(line.strip() for line in code.split(";")),
        *(f"global_store_dwordx4 {store}" for store in stores),
        "s_endpgm",
    ]
    fields = {
        "user_sgpr_private_segment_buffer": 1,
        "user_sgpr_kernarg_segment_ptr": 1,
        "group_segment_fixed_size": 8192,
        "private_segment_fixed_size": 128,
        "float_denorm_mode_32": 3,
        "float_denorm_mode_16_64": 3,
    }
    assembly = "\n".join(
        [
            "\t.text",
            f'\t.amdgcn_target "amdgcn-amd-amdhsa--{gpu}"',
            "k:",
            *(line if line.endswith(":") else "\t" + line for line in lines if line),
            "\t.section\t.rodata",
            "\t.amdhsa_kernel k",
            *(f"\t\t.amdhsa_{name} {value}" for name, value in fields.items()),
            "\t.end_amdhsa_kernel",
            "\t.amdgpu_metadata",
            "amdhsa.kernels:",
            "  - .args:",
            "      - .offset: 0",
            "        .size: 8",
            "        .value_kind: global_buffer",
            "    .symbol: k.kd",
            "\t.end_amdgpu_metadata",
            "",
        ]
    )
    contents = [word & ALL for row in rows for word in [*row, *[0] * (ROW_WORDS - len(row))]]
    return {
        "name": f"{gpu}: {code[:200]}",
        "about": expand(about),
        "assembly": assembly,
        "launch": json.dumps({"grid": len(rows), "arguments": [{"contents": contents}]}),
        "words": [(index, mask, value & mask) for index, mask, value in words],
    }
