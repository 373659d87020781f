#!/usr/bin/env python3
"""Count the results that the fix for their input does not fix.

Finds failures of one release that a later llc compiles, reduces each while every later release is
hidden from the tool, and has the later llc compile the result. A result that it does not compile
has slipped to another bug.
"""

import argparse
import csv
import itertools
import math
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from sweep import COMPILE_SECONDS, ENV, failure_of, random_flags, regex_of

OURS, PEER = "amdgpu-reduce", "llvm-reduce"
WORKERS = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class FixedCase:
    """A row of the table that --list prints and --cases reads."""
    name: str
    file: str
    llvm: str
    flags: str
    regex: str
    fixed: str


def find_llc(release: str) -> Path:
    found = shutil.which(f"llc-{release}")
    if not found:
        sys.exit(f"there is no llc-{release} in PATH")
    return Path(found).resolve()


def complaint_of(llc: Path, flags: list[str], module: Path) -> str | None:
    """The first line that llc prints, or None if it compiles the module."""
    try:
        done = subprocess.run([llc, *flags, module, "-o", os.devnull], capture_output=True,
                              env=ENV, timeout=COMPILE_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return "does not end"
    lines = [line for line in done.stderr.decode(errors="replace").splitlines()
             if line.strip() and "warning: " not in line]
    return (lines or ["fails"])[0][:200] if done.returncode else None


def bytes_of_code(module: Path) -> int:
    """Most of a test of LLVM's is comments, which cost no time to compile."""
    return sum(len(line) for line in module.read_bytes().splitlines() if not line.startswith(b";"))


def find_cases(args: argparse.Namespace) -> Iterator[FixedCase]:
    chance, older, fixed = random.Random(args.seed), find_llc(args.llvm), find_llc(args.fixed_in)
    modules = [module for module in sorted(args.modules.rglob("*.ll"))
               if bytes_of_code(module) <= args.largest]
    if not modules:
        sys.exit(f"{args.modules} holds no module")

    def fixed_failure(draw: tuple[Path, list[str]]) -> str | None:
        failure = failure_of(older, draw[1], draw[0])
        return failure if failure and not complaint_of(fixed, draw[1], draw[0]) else None

    draws = [(chance.choice(modules), random_flags(chance, int(args.llvm)) + args.flags.split())
             for _ in range(args.compiles)]
    seen: Counter[str] = Counter()
    pool = ThreadPoolExecutor(WORKERS)
    try:
        for (module, flags), failure in zip(draws, pool.map(fixed_failure, draws)):
            if failure and seen[failure] < args.each:
                seen[failure] += 1
                yield FixedCase(f"{args.llvm}-{seen.total()}-{module.stem}",
                                str(module.relative_to(args.modules)), args.llvm,
                                shlex.join(flags), regex_of(failure), args.fixed_in)
    finally:
        pool.shutdown(cancel_futures=True)


def read_cases(table: Path) -> Iterator[FixedCase]:
    with table.open() as rows:
        for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield FixedCase(**row)


def tool_up_to(build: Path, release: str, scratch: Path) -> Path:
    """Returns a copy of the tool whose index of engines ends at the release."""
    engines = scratch / release / "engines"
    if not engines.exists():
        engines.mkdir(parents=True)
        for file in (build / "engines").iterdir():
            if file.name != "index":
                (engines / file.name).symlink_to(file)
        rows = (build / "engines/index").read_text().splitlines(keepends=True)
        (engines / "index").write_text(
            "".join(row for row in rows if int(row.split(".")[0]) <= int(release)))
        shutil.copy(build / OURS, engines.parent)
    return engines.parent / OURS


def reduce_with_ours(args: argparse.Namespace, case: FixedCase, result: Path) -> bool:
    tool = (args.build / OURS if args.show_fixed
            else tool_up_to(args.build, case.llvm, result.parent))
    env = ENV if args.show_fixed else {**ENV, "AMDGPU_REDUCE_LLVM_PATH": ""}
    done = subprocess.run(
        [tool, args.modules / case.file, "-v", "-o", result, "--time-limit", str(args.limit), "--",
         find_llc(case.llvm), *shlex.split(case.flags)],
        capture_output=True, text=True, errors="replace", env=env, check=False)
    for cure in re.findall(r"a result failed with (.*), which cures", done.stderr):
        print(f"{case.name}: the search went back for {cure}", flush=True)
    return done.returncode == 0


def reduce_with_peer(args: argparse.Namespace, case: FixedCase, result: Path) -> bool:
    """llvm-reduce's script is the usual one, which searches llc's output for the failure."""
    script, llc = result.with_suffix(".sh"), find_llc(case.llvm)
    script.write_text(f'#!/bin/sh\ntimeout {COMPILE_SECONDS} {shlex.quote(str(llc))} {case.flags} '
                      f'"$1" -o /dev/null 2>&1 | grep -qP -- {shlex.quote(case.regex)}\n')
    script.chmod(0o755)
    command = ["timeout", str(args.limit), f"{PEER}-{case.llvm}", f"--test={script}",
               f"-j={WORKERS}", str(args.modules / case.file), "-o", str(result)]
    subprocess.run(command, capture_output=True, env=ENV, cwd=result.parent, check=False)
    return result.exists()


def judge(args: argparse.Namespace, who: str, case: FixedCase, scratch: Path) -> str:
    """Reduces the case, tells of anything but a fixed result, and returns a word for the count."""
    result = scratch / f"{case.name}.{who}.ll"
    if not (reduce_with_ours if who == OURS else reduce_with_peer)(args, case, result):
        print(f"NO RESULT of {who}, {case.name}: {case.flags}", flush=True)
        return "unreduced"
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
        shutil.copy(result, args.keep)
    complaint = complaint_of(find_llc(case.fixed), shlex.split(case.flags), result)
    if complaint:
        print(f"SLIP of {who}, {case.name}: {case.flags}: {complaint}", flush=True)
    return "slipped" if complaint else "fixed"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", type=Path, help="a folder, such as llvm/test/CodeGen/AMDGPU")
    parser.add_argument("--llvm", default="19", help="the release that fails")
    parser.add_argument("--fixed-in", default="22", help="the release with the fixes")
    parser.add_argument("--flags", default="", help="flags for every compile, beside random ones")
    parser.add_argument("--build", type=Path, default=Path("."), help="the tool's build tree")
    parser.add_argument("--failures", type=int, default=1000, help="stop after this many")
    parser.add_argument("--compiles", type=int, default=5000, help="or after this many compiles")
    parser.add_argument("--each", type=int, default=3, help="the most inputs for one failure")
    parser.add_argument("--largest", type=int, default=30_000, help="bytes of code in a module")
    parser.add_argument("--limit", type=float, default=120, help="seconds for one reduction")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="only print a table of the cases")
    parser.add_argument("--cases", type=Path, metavar="TABLE", help="take the cases of a table")
    parser.add_argument("--show-fixed", action="store_true", help="hide no release from the tool")
    parser.add_argument("--peer", action="store_true", help="also count llvm-reduce's slips")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the results here")
    args = parser.parse_args()
    args.build, args.modules = args.build.resolve(), args.modules.resolve()
    return args


def main() -> int:
    args = parse_arguments()
    cases = itertools.islice(read_cases(args.cases) if args.cases else find_cases(args),
                             args.failures)
    if args.list:
        print(*FixedCase.__annotations__, sep="\t")
        for case in cases:
            print(*vars(case).values(), sep="\t", flush=True)
        return 0
    counts: dict[tuple[str, str], Counter[str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for case, who in itertools.product(cases, [OURS, PEER] if args.peer else [OURS]):
            outcome = judge(args, who, case, Path(scratch))
            for releases in "all", f"LLVM {case.llvm}, fixed in {case.fixed}":
                counts.setdefault((releases, who), Counter())[outcome] += 1
    for (releases, who), count in sorted(counts.items()):
        results = count["fixed"] + count["slipped"]
        share = count["fixed"] / results if results else math.nan
        print(f"{releases}, {who}: the fix fixes {count['fixed']} of {results} results "
              f"({share:.1%}); {count['unreduced']} inputs gave no result")
    return 0 if counts and counts["all", OURS]["fixed"] else 1


if __name__ == "__main__":
    sys.exit(main())
