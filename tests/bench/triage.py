#!/usr/bin/env python3
"""Time triage on many small inputs that hold the bugs of tests/cases.

The peer is what a team would otherwise script: llc on every input, then one
llvm-reduce for each bug. It runs on as many CPUs as the tool, with the
symbolizer off, and is told each bug's message. Both are told each input's
LLVM release. The peer writes no reports, so the tool's are timed apart.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from measure import ENV, Case, peer_command, read_cases, run_peer_command, write_peer_test

CASES = Path(__file__).resolve().parent.parent / "cases"


@dataclass
class Cost:
    seconds: float
    driver_mb: float
    largest_mb: float


def usable_cases(tool: str) -> list[Case]:
    """The cases for whose release the tool has an engine."""
    engines = subprocess.run(
        [tool, "--list-llvm"], capture_output=True, text=True, check=True
    )
    releases = {line.split(".")[0] for line in engines.stdout.splitlines()}
    return [case for case in read_cases(CASES / "cases.tsv") if case.llvm in releases]


def filler(number: int) -> str:
    """A function that no other input has."""
    chance = random.Random(number)
    lines = [f"define amdgpu_kernel void @filler{number}(i32 %v0) {{"]
    for step in range(1, chance.randint(3, 24)):
        opcode = chance.choice(["add", "sub", "mul", "and", "or", "xor"])
        operand = chance.choice(
            [f"%v{chance.randrange(step)}", str(chance.randrange(1, 9999))]
        )
        lines.append(f"  %v{step} = {opcode} i32 %v{step - 1}, {operand}")
    return "\n".join([*lines, "  ret void", "}", ""])


def make_inputs(
    cases: list[Case], count: int, folder: Path
) -> dict[Path, Case]:
    folder.mkdir()
    texts = {case: (CASES / case.file).read_text() for case in cases}
    inputs = {
        folder / f"{number:06}.ll": cases[number % len(cases)]
        for number in range(count)
    }
    for number, (path, case) in enumerate(inputs.items()):
        path.write_text(
            f"; LLVM {case.llvm}: a crash\n{texts[case]}\n{filler(number)}"
        )
    return inputs


def peak_mb(process: int) -> float:
    found = re.search(
        r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()
    )
    return int(found[1]) / 1024 if found else 0


def run_tool(command: list[str]) -> Cost:
    start = time.monotonic()
    process = os.posix_spawnp(command[0], command, ENV)
    driver_mb = 0.0
    while not (ended := os.wait4(process, os.WNOHANG))[0]:
        driver_mb = max(driver_mb, peak_mb(process))
        time.sleep(0.02)
    if ended[1]:
        status = os.waitstatus_to_exitcode(ended[1])
        sys.exit(f"{shlex.join(command)} ended with {status}")
    return Cost(time.monotonic() - start, driver_mb, ended[2].ru_maxrss / 1024)


def check_summary(output: Path, inputs: dict[Path, Case]) -> None:
    """Speed counts only if each bug has one report, with all its inputs."""
    failures = json.loads((output / "summary.json").read_text())["failures"]
    found = sorted(
        failure["inputs"]
        for failure in failures
        if failure["status"] == "reduced"
    )
    wanted: dict[Case, list[str]] = {}
    for path, case in inputs.items():
        wanted.setdefault(case, []).append(str(path))
    if found != sorted(wanted.values()):
        sys.exit(f"{len(found)} reports do not match {len(wanted)} bugs")


def compile_fails(path: Path, case: Case) -> bool:
    command = [
        f"llc-{case.llvm}",
        *shlex.split(case.flags),
        str(path),
        "-o",
        os.devnull,
    ]
    run = subprocess.run(
        command, capture_output=True, text=True, errors="replace", env=ENV
    )
    return re.search(case.regex, run.stderr) is not None


def peer_reduces(path: Path, case: Case, folder: Path, limit: float) -> bool:
    script = folder / f"{case.name}.sh"
    write_peer_test(case, script)
    command = peer_command(case, path, folder / f"{case.name}.out", script)
    return run_peer_command(command, limit, folder).status is not None


def run_peer(
    inputs: dict[Path, Case], folder: Path, jobs: int, limit: float
) -> float:
    """Side by side, reductions keep the CPUs busier than with their -j."""
    folder.mkdir()
    start = time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        if not all(pool.map(compile_fails, inputs, inputs.values())):
            sys.exit("an input does not fail under llc as its case says")
        sorted_at = time.monotonic()
        largest_first = sorted(inputs, key=lambda path: -path.stat().st_size)
        smallest = {inputs[path]: path for path in largest_first}
        ended = list(
            pool.map(
                lambda case: peer_reduces(smallest[case], case, folder, limit),
                smallest,
            )
        )
    seconds = time.monotonic() - start
    print(
        f"peer:   {seconds:.1f} s, of which llc {sorted_at - start:.1f} s; "
        f"{ended.count(False)} of {len(ended)} reductions were stopped "
        f"at {limit:g} s"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", default="amdgpu-reduce")
    parser.add_argument("--inputs", type=int, default=1000)
    parser.add_argument(
        "--jobs", type=int, default=len(os.sched_getaffinity(0))
    )
    parser.add_argument(
        "--no-peer", action="store_true", help="time only the tool, without reports"
    )
    parser.add_argument(
        "--peer-limit",
        type=float,
        default=600,
        help="seconds for one llvm-reduce",
    )
    parser.add_argument(
        "--keep", type=Path, help="a new folder for the inputs and the results"
    )
    args = parser.parse_args()
    cases = usable_cases(args.tool)
    if not cases or args.inputs < 1:
        sys.exit("nothing to time: no input, or no engine for any case")
    needed = {
        f"{name}-{case.llvm}"
        for case in cases
        for name in ("llc", "llvm-reduce")
    }
    missing = sorted(name for name in needed if not shutil.which(name))
    if missing and not args.no_peer:
        sys.exit(f"the peer needs {', '.join(missing)}; or pass --no-peer")
    with tempfile.TemporaryDirectory() as scratch:
        work = (args.keep or Path(scratch)).resolve()
        work.mkdir(exist_ok=True)
        inputs = make_inputs(cases, args.inputs, work / "inputs")
        command = [
            args.tool,
            "triage",
            "-q",
            f"-j{args.jobs}",
            str(work / "inputs"),
        ]
        cost = run_tool([*command, "--no-reports", "-o", str(work / "triage")])
        check_summary(work / "triage", inputs)
        bugs = len(set(inputs.values()))
        print(f"{len(inputs)} inputs, {bugs} bugs, {args.jobs} jobs")
        print(
            f"triage: {cost.seconds:.1f} s without reports; "
            f"peak memory {cost.driver_mb:.1f} MB in the driver, "
            f"{cost.largest_mb:.0f} MB in the largest process",
            flush=True,
        )
        if not args.no_peer:
            whole = run_tool([*command, "-o", str(work / "reported")])
            check_summary(work / "reported", inputs)
            print(f"        the reports add {whole.seconds - cost.seconds:.1f} s")
            seconds = run_peer(
                inputs, work / "peer", args.jobs, args.peer_limit
            )
            print(f"ratio:  {seconds / cost.seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
