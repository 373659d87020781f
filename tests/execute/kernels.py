"""Makes random kernels that have no undefined behaviour and no race, whatever their arguments.

Each work-item reads its own 64 bytes of %in, and writes its own 64 bytes of %out.
"""

import random
import re
from collections import defaultdict

INTEGERS = ["i32"] * 6 + ["i64", "i16"] * 2 + ["i8", "<2 x i16>", "<4 x i8>", "<2 x i32>"]
REALS = ["float"] * 3 + ["half", "double", "<2 x half>", "<2 x float>"]
REAL_BITS = {"half": 16, "float": 32, "double": 64}
BINARY_INTRINSICS = "smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat".split()
ROW_BYTES, WORKGROUP = 64, 128


def split(kind: str) -> tuple[int, str]:
    found = re.fullmatch(r"<(\d+) x (\w+)>", kind)
    return (int(found[1]), found[2]) if found else (1, kind)


def element_bits(kind: str) -> int:
    return REAL_BITS.get(split(kind)[1]) or int(split(kind)[1][1:])


def like(kind: str, element: str) -> str:
    return f"<{split(kind)[0]} x {element}>" if split(kind)[0] > 1 else element


def suffix(kind: str) -> str:
    count, element = split(kind)
    return f"v{count}" * (count > 1) + (
        f"f{REAL_BITS[element]}" if element in REAL_BITS else element
    )


def splat(kind: str, value: int | str) -> str:
    count, element = split(kind)
    return f"<{', '.join([f'{element} {value}'] * count)}>" if count > 1 else str(value)


class Kernel:
    def __init__(self, seed: int, has_reals: bool, has_barriers: bool) -> None:
        self.random = random.Random(seed)
        self.has_reals, self.has_barriers = has_reals, has_barriers
        self.lines: list[str] = []
        self.declarations: set[str] = set()
        self.pool: dict[str, list[str]] = defaultdict(list, i32=["%id", "%a"], i64=["%b"])
        self.names, self.block = 0, "entry"

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def emit(self, text: str) -> str:
        name = "%" + self.name()
        self.lines.append(f"  {name} = {text}")
        return name

    def label(self, name: str) -> None:
        self.lines.append(f"{name}:")
        self.block = name

    def call(self, name: str, result: str, *arguments: str) -> str:
        types = (re.sub(r"^(<.*?>|\w+).*", r"\1", argument) for argument in arguments)
        self.declarations.add(f"declare {result} @llvm.{name}({', '.join(types)})")
        return self.emit(f"call {result} @llvm.{name}({', '.join(arguments)})")

    def place(self, row: str, offset: int) -> str:
        return "ptr addrspace(1) " + self.emit(
            f"getelementptr i8, ptr addrspace(1) {row}, i32 {offset}"
        )

    def load(self, kind: str) -> str:
        size = split(kind)[0] * element_bits(kind) // 8
        half = ROW_BYTES // 2
        offset = self.random.randrange(0, half, size) + half * (split(kind)[1] in REAL_BITS)
        return self.emit(f"load {kind}, {self.place('%source', offset)}, align {size}")

    def constant(self, kind: str) -> str:
        if split(kind)[1] in REAL_BITS:
            return splat(
                kind, self.random.choice("0.0 -0.0 1.0 0.5 -2.0 4.0 3.0 0.375 1024.0".split())
            )
        bits = element_bits(kind)
        edge = 1 << self.random.choice([0, 3, 7, 8, 15, 16, 23, 24, bits - 1]) % bits
        value = self.random.choice(
            [edge, edge - 1, -edge, self.random.randrange(70), self.random.getrandbits(bits)]
        )
        return splat(kind, (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1))

    def pick(self, kind: str) -> str:
        known = self.pool[kind]
        if not known or self.random.random() < 0.08:
            known.append(self.load(kind))
        return self.random.choice(known[-2:] if self.random.random() < 0.6 else known)

    def operand(self, kind: str) -> str:
        return self.constant(kind) if self.random.random() < 0.3 else self.pick(kind)

    def condition(self, kind: str) -> str:
        test = (
            "fcmp " + self.random.choice("oeq ogt oge olt one ord ueq ugt ule une uno".split())
            if split(kind)[1] in REAL_BITS
            else "icmp " + self.random.choice("eq ne ult ule ugt slt sgt sge".split())
        )
        return self.emit(f"{test} {kind} {self.pick(kind)}, {self.operand(kind)}")

    def convert(self, kind: str) -> str:
        count, bits = split(kind)[0], element_bits(kind)
        source = self.random.choice(
            [other for other in INTEGERS + REALS * self.has_reals if other != kind]
        )
        value, is_real = self.pick(source), split(kind)[1] in REAL_BITS
        if split(source)[1] == kind:
            return self.emit(
                f"extractelement {source} {value}, i32 {self.random.randrange(split(source)[0])}"
            )
        if split(kind)[1] == source:
            return self.emit(
                f"insertelement {kind} {self.pick(kind)}, {source} {value}, i32 "
                f"{self.random.randrange(count)}"
            )
        if split(source)[0] != count:
            fits = split(source)[0] * element_bits(source) == count * bits and source in INTEGERS
            return self.emit(f"bitcast {source} {value} to {kind}") if fits else self.load(kind)
        if source in REALS and not is_real:
            name = self.random.choice(["fptosi", "fptoui"])
            return self.call(
                f"{name}.sat.{suffix(kind)}.{suffix(source)}", kind, f"{source} {value}"
            )
        shrinks = element_bits(source) > bits
        casts = (
            ["fptrunc" if shrinks else "fpext"]
            if source in REALS
            else ["sitofp", "uitofp"]
            if is_real
            else ["trunc"]
            if shrinks
            else ["zext", "sext"]
        )
        return self.emit(f"{self.random.choice(casts)} {source} {value} to {kind}")

    def integer(self, kind: str) -> str:
        choose, bits, turn = self.random.choice, element_bits(kind), self.random.randrange(20)
        one, other = self.pick(kind), self.operand(kind)
        if turn < 10:
            return self.emit(
                f"{choose('add sub mul and and or xor'.split())} {kind} {one}, {other}"
            )
        if turn < 14:
            count = choose([splat(kind, self.random.randrange(bits)), splat(kind, bits // 2), ""])
            count = count or self.emit(f"and {kind} {other}, {splat(kind, bits - 1)}")
            return self.emit(f"{choose(['shl', 'lshr', 'ashr'])} {kind} {one}, {count}")
        if turn < 15:
            positive = self.emit(
                f"lshr {kind} {other}, {splat(kind, self.random.randrange(1, bits))}"
            )
            divisor = self.emit(f"or {kind} {positive}, {splat(kind, 1)}")
            return self.emit(f"{choose(['udiv', 'sdiv', 'urem', 'srem'])} {kind} {one}, {divisor}")
        if turn < 16:
            return self.emit(
                f"{choose(['zext', 'sext'])} {like(kind, 'i1')} {self.condition(kind)} to {kind}"
            )
        name = choose(
            BINARY_INTRINSICS
            + "fshl fshr ctpop bitreverse ctlz cttz abs".split()
            + ["bswap"] * (bits > 8)
        )
        more = (
            [f"{kind} {other}"]
            if name in BINARY_INTRINSICS
            else ["i1 false"]
            if name in ("ctlz", "cttz", "abs")
            else [f"{kind} {other}", f"{kind} {self.operand(kind)}"]
            if "fsh" in name
            else []
        )
        return self.call(f"{name}.{suffix(kind)}", kind, f"{kind} {one}", *more)

    def real(self, kind: str) -> str:
        name = self.random.choice(
            "fadd fsub fmul fmul fdiv fneg fma fabs floor ceil trunc rint minnum maxnum".split()
        )
        count = {
            "fma": 3,
            "fadd": 2,
            "fsub": 2,
            "fmul": 2,
            "fdiv": 2,
            "minnum": 2,
            "maxnum": 2,
        }.get(name, 1)
        values = [self.pick(kind), *(self.operand(kind) for _ in range(count - 1))]
        if name in ("fadd", "fsub", "fmul", "fdiv", "fneg"):
            return self.emit(f"{name} {kind} {', '.join(values)}")
        return self.call(f"{name}.{suffix(kind)}", kind, *(f"{kind} {value}" for value in values))

    def nested(self, kind: str, depth: int) -> tuple[str, str]:
        """Adds code whose values are not seen after it. Returns one of them, and the last block."""
        outer = {key: list(values) for key, values in self.pool.items()}
        self.statements(self.random.randint(1, 5), depth + 1)
        value = self.pick(kind)
        self.pool = defaultdict(list, outer)
        return value, self.block

    def branch(self, kind: str, depth: int) -> str:
        names, end = [self.name(), self.name()], self.name()
        self.lines.append(f"  br i1 {self.condition('i32')}, label %{names[0]}, label %{names[1]}")
        incoming = []
        for name in names:
            self.label(name)
            incoming.append("[{}, %{}]".format(*self.nested(kind, depth)))
            self.lines.append(f"  br label %{end}")
        self.label(end)
        return self.emit(f"phi {kind} {', '.join(incoming)}")

    def loop(self, kind: str, depth: int) -> str:
        turns, first = self.emit(f"and i32 {self.pick('i32')}, 3"), self.pick(kind)
        head, end, counter, value, before = *(self.name() for _ in range(4)), self.block
        self.lines.append(f"  br label %{head}")
        self.label(head)
        place = len(self.lines)
        self.pool["i32"].append(f"%{counter}")
        self.pool[kind].append(f"%{value}")
        last, block = self.nested(kind, depth)
        following = self.emit(f"add i32 %{counter}, 1")
        self.lines.append(
            f"  br i1 {self.emit(f'icmp ugt i32 {following}, {turns}')}, label %{end}, label "
            f"%{head}"
        )
        self.lines[place:place] = [
            f"  %{counter} = phi i32 [0, %{before}], [{following}, %{block}]",
            f"  %{value} = phi {kind} [{first}, %{before}], [{last}, %{block}]",
        ]
        self.label(end)
        return last

    def through_memory(self, depth: int) -> str:
        """Stores a value on the stack or in LDS, and loads one that may be another."""
        shares = self.has_barriers and not depth and self.random.random() < 0.5
        space, base, mask = (
            ("ptr addrspace(3)", "@shared", WORKGROUP - 1)
            if shares
            else ("ptr addrspace(5)", "%stack", 3)
        )
        barrier = [
            '  fence syncscope("workgroup") release',
            "  call void @llvm.amdgcn.s.barrier()",
            '  fence syncscope("workgroup") acquire',
        ] * shares
        slots = [
            self.emit(
                f"getelementptr i32, {space} {base}, i32 {self.emit(f'and i32 {index}, {mask}')}"
            )
            for index in ("%id" if shares else self.pick("i32"), self.pick("i32"))
        ]
        self.lines += [f"  store i32 {self.pick('i32')}, {space} {slots[0]}", *barrier]
        value = self.emit(f"load i32, {space} {slots[1]}")
        self.lines += barrier
        return value

    def statements(self, count: int, depth: int) -> None:
        for _ in range(count):
            kind, turn = self.random.choice(
                INTEGERS + REALS * 2 * self.has_reals
            ), self.random.randrange(40)
            if turn < 2 and depth < 2:
                value = (self.branch if turn else self.loop)(kind, depth)
            elif turn < 3:
                kind, value = "i32", self.through_memory(depth)
            elif turn < 4 and self.random.random() < 0.2:
                kind, value = "i32", self.emit(
                    f"call i32 @callee(i32 {self.pick('i32')}, i64 {self.pick('i64')})"
                )
            elif turn < 7:
                value = self.emit(
                    f"select {like(kind, 'i1')} {self.condition(kind)}, {kind} "
                    f"{self.pick(kind)}, {kind} {self.operand(kind)}"
                )
            elif turn < 15:
                value = self.convert(kind)
            else:
                value = self.real(kind) if kind in REALS else self.integer(kind)
            self.pool[kind].append(value)

    def text(self) -> str:
        self.statements(self.random.randint(10, 70), 0)
        kinds = [kind for kind, values in self.pool.items() if values]
        for offset in range(0, ROW_BYTES, 8):
            kind = self.random.choice(kinds)
            value = self.pick(kind)
            self.lines.append(f"  store {kind} {value}, {self.place('%target', offset)}, align 8")
        return "\n".join(
            [
                'target triple = "amdgcn-amd-amdhsa"',
                f"@shared = internal addrspace(3) global [{WORKGROUP} x i32] undef, align 4",
                "define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, "
                "i32 %a, i64 %b) #0 {",
                "entry:",
                "  %stack = alloca [4 x i32], align 16, addrspace(5)",
                "  store <4 x i32> <i32 1, i32 -2, i32 3, i32 400>, ptr addrspace(5) %stack",
                "  %id = call i32 @llvm.amdgcn.workitem.id.x()",
                f"  %source = getelementptr [{ROW_BYTES} x i8], ptr addrspace(1) %in, i32 %id",
                f"  %target = getelementptr [{ROW_BYTES} x i8], ptr addrspace(1) %out, i32 %id",
                *self.lines,
                "  ret void",
                "}",
                "define internal i32 @callee(i32 %x, i64 %y) noinline {",
                "  %high = lshr i64 %y, 20",
                "  %low = trunc i64 %high to i32",
                "  %sum = sub i32 %x, %low",
                "  ret i32 %sum",
                "}",
                "declare i32 @llvm.amdgcn.workitem.id.x()",
                "declare void @llvm.amdgcn.s.barrier()",
                *sorted(self.declarations),
                f'attributes #0 = {{ "amdgpu-flat-work-group-size"="{WORKGROUP},{WORKGROUP}" }}',
                "",
            ]
        )


def random_kernel(seed: int, has_reals: bool = False, has_barriers: bool = True) -> str:
    return Kernel(seed, has_reals, has_barriers).text()
