#!/usr/bin/env python3
"""Print a directed case for each mnemonic of the executor, as JSON for tests/tools/run_kernel."""

import json
import math
import random
import re
import sys
from typing import Any, Callable, Iterator

import arithmetic
import sequences
from harness import ALL, ROW_WORDS, Case, bits_of, case, expand, real_of, signed

# On gfx9, only these instructions leave the upper half of their register alone.
KEEPS_UPPER_HALF = re.compile(
    r"v_(mad|fma(c|ak|mk|_mix..)?|min3|max3|med3|min3_num|max3_num|med3_num|mad_mix..|"
    r"minimum3|maximum3)_.16|v_(add|sub)(_nc)?_i16"
)
RESULT, FLAG = 6, 8  # The places in a row. Each source has two words before them.


def bits_in(kind: str) -> int:
    return int(re.sub(r"\D", "", kind) or 32)


def draw(generator: random.Random, kind: str) -> int:
    """Returns the bits of a source, which are often near an edge."""
    bits, choose = bits_in(kind), generator.choice
    if kind == "field":
        return generator.randrange(64) | generator.randrange(24) << 16
    if kind == "selectors":
        return arithmetic.joined([generator.randrange(15) for _ in range(4)], 8)
    if kind == "small":
        return generator.randrange(5)
    if kind == "number":
        return bits_of(generator.uniform(-70000, 70000), 32)
    if kind.startswith("square"):
        return bits_of(4.0 ** generator.randint(-5, 5), bits)
    if kind[0] == "f":
        edges = [0.0, -0.0, 1.0, -1.5, 2.5, 0.5, float("inf"), -float("inf"), float("nan"), 3e9]
        return choose(
            [
                bits_of(choose(edges), bits),
                bits_of(generator.uniform(-9, 9), bits),
                bits_of(generator.uniform(-9, 9), bits),
                generator.getrandbits(bits - 12),
                generator.getrandbits(bits) & ~(1 << bits - 4),
            ]
        )
    edge = 1 << choose([0, 1, 5, 7, 15, 23, bits - 1, bits - 1])
    return choose(
        [
            generator.getrandbits(bits),
            generator.getrandbits(bits),
            generator.randrange(3),
            edge,
            edge - 1,
            -edge,
        ]
    ) % (1 << bits)


def value_of(word: int, kind: str) -> Any:
    bits = bits_in(kind)
    word %= 1 << bits
    is_real = kind[0] == "f" and kind != "field" or kind.startswith("square")
    return real_of(word, bits) if is_real else signed(word, bits) if kind[0] == "i" else word


def expected_bits(value: Any, kind: str) -> tuple[int, int]:
    """Returns a mask and the bits under it. Any NaN is right."""
    bits = bits_in(kind)
    if kind[0] != "f":
        return (1 << bits) - 1, int(value) % (1 << bits)
    if value != value:  # Releases of Python differ in whether they keep the payload of a NaN.
        return bits_of(math.nan, bits), bits_of(math.nan, bits)
    return (1 << bits) - 1, bits_of(value, bits)


class Instruction:
    """One mnemonic with its model, and the rows on which it is tried."""

    def __init__(self, mnemonic: str, types: str, model: Callable[..., Any], flag: str) -> None:
        self.mnemonic, self.model, self.flag = mnemonic, model, flag
        own = "u" + (mnemonic.split("_")[-1].lstrip("iub") if "iu" in mnemonic else "")
        own = own if own != "u" else mnemonic.split("_")[-1]
        self.bits = bits_in(own)
        names = {
            "T": own,
            "raw": f"u{self.bits}",
            "square": f"square{self.bits}",
            "short": "i16",
            "count": "u16" if self.bits == 16 else "u32",
        }
        self.has_constant = "short" in types
        self.result, *self.sources = [names.get(kind, kind) for kind in types.split()]
        self.is_scalar = mnemonic.startswith("s_")
        self.halves = 2 if mnemonic.startswith("v_pk_") else 1
        self.operands = [
            kind for kind in self.sources if kind not in ("old", "bit", "width", "lane")
        ]
        self.generator = random.Random(mnemonic)

    def draw_row(self) -> list[int]:
        """Bits that a source does not use are random. Sources are often equal."""
        row: list[int] = []
        for kind in [*self.operands, *["u32"] * (3 - len(self.operands)), self.result]:
            kind = "u32" if kind == "bit" else kind
            pair = self.generator.getrandbits(64) << bits_in(kind) * self.halves
            pair |= arithmetic.joined(
                [draw(self.generator, kind) for _ in range(self.halves)], bits_in(kind)
            )
            repeats = (
                len(row) == 2 and self.operands[:2] == [kind] * 2 and self.generator.random() < 0.2
            )
            row += row if repeats else [pair & ALL, pair >> 32 & ALL]
        return [*row, self.generator.randrange(2)]

    def run_model(self, row: list[int], lane: int, half: int) -> Any:
        def source(place: int, kind: str) -> Any:
            return value_of((row[place] | row[place + 1] << 32) >> half * bits_in(kind), kind)

        operands = (source(2 * i, kind) for i, kind in enumerate(self.operands))
        special = {"bit": row[FLAG], "width": self.bits, "lane": lane}
        return self.model(
            *(
                source(RESULT, self.result)
                if kind == "old"
                else special[kind]
                if kind in special
                else next(operands)
                for kind in self.sources
            )
        )

    def expect(self, row: list[int], lane: int, gpu: str) -> Iterator[tuple[int, int, int]]:
        start, bits = lane * ROW_WORDS, bits_in(self.result)
        values = [self.run_model(row, lane, half) for half in range(self.halves)]
        if self.result == "bit":
            yield start + FLAG, ALL, int(values[0])
            return
        flag = row[FLAG]
        if self.flag == "given":
            values[0], flag = values[0]
        masks, words = zip(*(expected_bits(value, self.result) for value in values))
        mask, word = arithmetic.joined(list(masks), bits), arithmetic.joined(list(words), bits)
        flag = {"nonzero": word != 0, "carry": value_of(word, self.result) != values[0]}.get(
            self.flag, flag
        )
        if "mixhi" in self.mnemonic:
            mask, word = mask << 16 | 0xFFFF, word << 16 | row[RESULT] & 0xFFFF
        elif bits * self.halves == 16:
            keeps = not self.is_scalar and (
                gpu != "gfx90a" or KEEPS_UPPER_HALF.fullmatch(self.mnemonic)
            )
            mask, word = mask | 0xFFFF0000, word | (row[RESULT] & 0xFFFF0000 if keeps else 0)
        yield start + RESULT, mask & ALL, word
        yield (start + RESULT + 1, mask >> 32, word >> 32) if mask >> 32 else (
            start + RESULT + 1,
            ALL,
            row[RESULT + 1],
        )
        yield start + FLAG, ALL, int(flag)

    def spell(self, row: list[int]) -> str:
        def register(place: int, kind: str) -> str:
            file = self.mnemonic[0]
            is_wide = bits_in(kind) * self.halves == 64
            return f"{file}[{16 + place}:{17 + place}]" if is_wide else f"{file}{16 + place}"

        words = [] if self.result == "bit" else [register(RESULT, self.result)]
        if not self.is_scalar and (self.result == "bit" or self.flag):
            words.append("vcc")
        words += (
            [hex(row[0] & 0xFFFF)]
            if self.has_constant
            else [register(2 * i, kind) for i, kind in enumerate(self.operands)]
        )
        if not self.is_scalar and "bit" in self.sources:
            words.append("vcc")
        return f"{self.mnemonic} {', '.join(words)}"

    def scalar_code(self, lane: int, row: list[int]) -> str:
        moves = "; ".join(f"s_mov_b32 s{16 + i}, {hex(word)}" for i, word in enumerate(row))
        return (
            f"{moves}; s_cmp_eq_u32 s24, 1; {self.spell(row)}; s_cselect_b32 s24, 1, 0; "
            + "".join(f"v_writelane_b32 v{i}, s{i}, {lane}; " for i in (22, 23, 24))
        )

    def make_case(self, gpu: str) -> Case:
        rows = [self.draw_row() for _ in range(24 if self.is_scalar else 64)]
        if self.is_scalar:
            code = "".join(self.scalar_code(lane, row) for lane, row in enumerate(rows))
        else:
            # v_cmpx also switches the other lanes off.
            read = (
                "s_mov_b64 s[8:9], exec; s_mov_b64 exec, -1; v_cndmask_b32 v24, 0, 1, s[8:9]"
                if "cmpx" in self.mnemonic
                else "v_cndmask_b32 v24, 0, 1, vcc"
            )
            code = f"v_cmp_eq_u32 vcc, 1, v24; {self.spell([])}; {read}"
        words = [word for lane, row in enumerate(rows) for word in self.expect(row, lane, gpu)]
        return {**case(self.mnemonic, code, rows, words, gpu), "name": f"{gpu}: {self.mnemonic}"}


def arithmetic_cases() -> Iterator[Case]:
    tables = [
        (arithmetic.COMPARISONS, ""),
        (arithmetic.SCALAR_LOGIC, "nonzero"),
        (arithmetic.CARRYING, "carry"),
        (arithmetic.FLAGGING, "given"),
        (arithmetic.INTEGERS, ""),
        (arithmetic.REALS, ""),
    ]
    for table, flag in tables:
        for patterns, types, model in table:
            for mnemonic in expand(patterns):
                instruction = Instruction(mnemonic, types, model, flag)
                yield instruction.make_case("gfx90a")
                if bits_in(instruction.result) * instruction.halves == 16:
                    yield instruction.make_case("gfx1030")


if __name__ == "__main__":
    json.dump([*arithmetic_cases(), *sequences.all_cases()], sys.stdout)
