#!/usr/bin/env python3
"""Compile LLVM's own AMDGPU tests under other GPUs and flags, and reduce every failure.

The real llc finds each failure and checks each result; nothing that the tool says is believed.
"""

import argparse
import json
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
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

ENV = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
COMPILE_SECONDS = 20
LARGEST_TEST_BYTES = 400_000
GPUS = "600 700 803 900 908 90a 942 950 1010 1030 1100 1200 1250".split()
SYSTEMS = ["", "-amd-amdhsa", "-amd-amdpal", "-mesa-mesa3d"]
FLAGS = [
    "", "-O0", "-O3", "-global-isel", "-global-isel -O0", "-verify-machineinstrs",
    "-verify-machineinstrs -O0", "-O1 -filetype=obj", "-misched=gcn-iterative-ilp",
    "-amdgpu-spill-sgpr-to-vgpr=0 -O0", "-amdgpu-s-branch-bits=4",
]
BAD_INPUT = re.compile(r"^\S*llc\S*: error|input module|subarch |not a recognized processor", re.M)
HEADLINE = re.compile(
    r"^(?:LLVM ERROR: |(?:<[^\n]*: )?error: |\*\*\* Bad machine code: )(.*)"
    r"|(\w+\.\w+:\d+)(?:: .*: Assertion |!$)", re.M)
# The first match is what must stay of a headline: its operation, or its words without the names.
ESSENCES = [
    r"intrinsic (?:%|\(@)(llvm[\w.]+)", r"\b(G_\w+)", r"Cannot select: .*? = ([\w:]+)",
    r"(unable to lower \w+|unsupported (?:\w+ )?(?:lib)?call|exceeds limit|initializer)",
    r"(unable to translate instruction: \w+(?: llvm\.\w+\.\w+)?)",
    r"in function .*\): ([^'\"\d]*)", r"^(?:\S+:\d+:\d+: )?([^'\"(@%]*)",
]
UNCLEAN = re.compile(r"^  .*\b(undef|poison|null)\b", re.M)


@dataclass(frozen=True)
class Case:
    test: Path
    flags: list[str]
    failure: str


def failure_of(llc: Path, flags: list[str], module: Path) -> str | None:
    """How the real llc fails, in words that do not depend on the module's size."""
    try:
        done = subprocess.run([llc, *flags, module, "-o", os.devnull], capture_output=True,
                              env=ENV, timeout=COMPILE_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return None
    printed = done.stderr.decode(errors="replace")
    if not done.returncode or BAD_INPUT.search(printed):
        return None
    headline = HEADLINE.search(printed)
    if not headline:
        passes = re.findall(r"Running pass '([^']*)'", printed)
        return f"signal in {passes[-1]}" if passes else None
    essences = (re.search(pattern, headline[1] or "") for pattern in ESSENCES)
    return headline[2] or re.sub(r"\b\d+\b", "N", next(found[1] for found in essences if found))


def regex_of(failure: str) -> str:
    """A pattern that finds such a failure in llc's output."""
    words = re.sub(r"^signal in ", "Running pass '", failure)
    return re.sub(r"\bN\b", r"\\d+", re.escape(words))


def random_flags(chance: random.Random, release: int) -> list[str]:
    gpu, system = chance.choice(GPUS), chance.choice(SYSTEMS)
    if release >= 23 and chance.random() < 0.75:
        target = [f"-mtriple=amdgpu{gpu[:-2]}.{gpu[-2:]}{system}"]
    else:
        target = [f"-mtriple=amdgcn{system}", f"-mcpu=gfx{gpu}"]
    return target + chance.choice(FLAGS).split()


def find_cases(args: argparse.Namespace, llc: Path, release: int) -> Iterator[Case]:
    chance = random.Random(args.seed)
    tests = [test for test in sorted(args.tests.rglob("*.ll"))
             if test.stat().st_size <= LARGEST_TEST_BYTES]
    if not tests:
        sys.exit(f"{args.tests} holds no .ll file")
    seen: Counter[str] = Counter()
    for _ in range(args.compiles):
        test, flags = chance.choice(tests), random_flags(chance, release)
        failure = failure_of(llc, flags, test)
        if failure and seen[failure] < args.each:
            seen[failure] += 1
            yield Case(test, flags, failure)


def check_result(llc: Path, case: Case, result: Path) -> str | None:
    """What is wrong with the result, if anything."""
    verify = [str(llc.with_name("opt")), case.flags[0], "-disable-output", str(result)]
    if subprocess.run(verify, capture_output=True, check=False).returncode:
        return "the result is not valid IR"
    run_line = re.match(r"; RUN: llc (.*) < %s", result.read_text(errors="replace"))
    if not run_line:
        return "the result has no RUN line"
    for flags in case.flags, shlex.split(run_line[1]):
        failure = failure_of(llc, flags, result)
        if failure != case.failure:
            return f"under {shlex.join(flags)} the result gives: {failure}"
    return None


def reduce_case(args: argparse.Namespace, llc: Path, case: Case, result: Path) -> int | str:
    """The instructions of a correct result, or what went wrong."""
    done = subprocess.run(
        [args.build / "amdgpu-reduce", case.test, "--llvm", args.llvm, "--json", "-", "-o", result,
         "-v", "--time-limit", str(args.limit), "--", *case.flags],
        capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        return f"exit status {done.returncode}: {done.stderr.strip()}"
    facts = json.loads(done.stdout)
    if crashed := [row["name"] for row in facts["passes"] if row["crashed"]]:
        return f"edits crashed in {', '.join(crashed)}"
    if "did not confirm" in done.stderr:
        return "the engine and llc disagree"
    return check_result(llc, case, result) or int(facts["output"]["instructions"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="llvm/test/CodeGen/AMDGPU")
    parser.add_argument("--build", type=Path, default=Path("."), help="the tool's build tree")
    parser.add_argument("--llvm", help="the release; by default the newest")
    parser.add_argument("--failures", type=int, default=200, help="stop after this many")
    parser.add_argument("--compiles", type=int, default=20000, help="or after this many compiles")
    parser.add_argument("--each", type=int, default=3, help="the most inputs for one failure")
    parser.add_argument("--limit", type=float, default=120, help="seconds for one reduction")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the results here")
    parser.add_argument("--list", action="store_true", help="only print a table for the benchmark")
    args = parser.parse_args()
    args.build = args.build.resolve()
    return args


def find_llc(args: argparse.Namespace) -> Path:
    """Also sets `args.llvm` to the engine's whole name."""
    rows = [line.split("\t") for line in (args.build / "engines/index").read_text().splitlines()]
    rows = [row for row in rows if not args.llvm or f"{row[0]}.".startswith(f"{args.llvm}.")]
    if not rows:
        sys.exit(f"there is no engine for LLVM {args.llvm}")
    args.llvm, _, _, tools, *_ = max(rows, key=lambda row: int(row[0].split(".")[0]))
    return Path(tools) / "llc"


def list_cases(args: argparse.Namespace, llc: Path) -> None:
    release = args.llvm.split(".")[0]
    print("name\tfile\tllvm\tflags\tregex")
    for number, case in zip(range(args.failures), find_cases(args, llc, int(release))):
        print(f"{number}-{case.test.stem}", case.test.relative_to(args.tests), release,
              shlex.join(case.flags), regex_of(case.failure), sep="\t")


def main() -> int:
    args = parse_arguments()
    llc = find_llc(args)
    if args.list:
        list_cases(args, llc)
        return 0
    sizes: list[int] = []
    wrong = unclean = 0
    with tempfile.TemporaryDirectory() as scratch:
        cases = find_cases(args, llc, int(args.llvm.split(".")[0]))
        for number, case in zip(range(args.failures), cases):
            result = Path(scratch) / f"{number}-{case.test.name}"
            outcome = reduce_case(args, llc, case, result)
            label = f"{number} {case.test.relative_to(args.tests)} {shlex.join(case.flags)}"
            if isinstance(outcome, int):
                sizes.append(outcome)
                unclean += bool(UNCLEAN.search(result.read_text(errors="replace")))
                print(f"ok {label}: {case.failure}: {outcome} instructions", flush=True)
            else:
                wrong += 1
                print(f"WRONG {label}: {case.failure}: {outcome}", flush=True)
            if args.keep and result.exists():
                args.keep.mkdir(parents=True, exist_ok=True)
                shutil.copy(result, args.keep)
    mean = math.exp(sum(math.log(max(size, 1)) for size in sizes) / max(len(sizes), 1))
    print(f"LLVM {args.llvm}: {len(sizes)} correct, {wrong} wrong; {mean:.1f} instructions "
          f"(most {max(sizes, default=0)}); undef, poison or null in {unclean}")
    return 1 if wrong or not sizes else 0


if __name__ == "__main__":
    sys.exit(main())
