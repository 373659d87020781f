#!/usr/bin/env python3
"""Reduce real failures again and again, under random signals and limits of the system.

A run may end early or refuse to start. It may not hang, leave a process or a file behind, give no
reason, or leave a result on which the real llc does not fail as on the input.
"""

import argparse
import csv
import os
import random
import re
import resource
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

CASES = Path(__file__).resolve().parent.parent / "cases"
ENV = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
EARLIER = b"an earlier result\n"
HANG_SECONDS = 60
GONE_SECONDS = 5
LIMITS = {
    "descriptors": (resource.RLIMIT_NOFILE, range(8, 80), "ulimit -n"),
    "file size": (resource.RLIMIT_FSIZE, range(0, 20000, 100), "ulimit -f|File too large"),
}
SIGNALS = {"SIGINT": signal.SIGINT, "SIGTERM": signal.SIGTERM, "SIGKILL": signal.SIGKILL}
TROUBLES = [*LIMITS, *SIGNALS, "time limit", "killed helper", "stopped helper"]


@dataclass(frozen=True)
class Case:
    module: Path
    llvm: str
    llc: Path
    flags: list[str]
    regex: str


def find_cases(build: Path) -> list[Case]:
    rows = [line.split("\t") for line in (build / "engines/index").read_text().splitlines()]
    folders = {row[0].split(".")[0]: Path(row[3]) for row in rows}
    with open(CASES / "cases.tsv", encoding="utf-8") as table:
        return [Case(CASES / row["file"], row["llvm"], folders[row["llvm"]] / "llc",
                     shlex.split(row["flags"]), row["regex"])
                for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
                if row["llvm"] in folders]


def marked_processes(mark: str) -> list[int]:
    """The tool and all that it has started, known by a variable of their environment."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"SOAK_MARK={mark}".encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def send(process: int, number: int) -> None:
    try:
        os.kill(process, number)
    except ProcessLookupError:
        pass


def disturb(
    tool: "subprocess.Popen[bytes]", trouble: str, mark: str, chance: random.Random
) -> None:
    time.sleep(chance.uniform(0, 0.25))
    helpers = [process for process in marked_processes(mark) if process != tool.pid]
    if trouble in SIGNALS:
        tool.send_signal(SIGNALS[trouble])
    elif trouble == "killed helper" and helpers:
        send(chance.choice(helpers), signal.SIGKILL)
    elif trouble == "stopped helper" and helpers:
        send(chance.choice(helpers), signal.SIGSTOP)


def check_result(case: Case, result: Path, status: int) -> str | None:
    if result.read_bytes() == EARLIER:
        return "status 0 without a result" if status == 0 else None
    done = subprocess.run([case.llc, *case.flags, result, "-o", os.devnull], capture_output=True,
                          env=ENV, timeout=HANG_SECONDS, check=False)
    printed = done.stderr.decode(errors="replace")
    return None if done.returncode and re.search(case.regex, printed) else f"llc says: {printed}"


def check_status(trouble: str, status: int, said: str) -> str | None:
    if status == 0 or trouble in SIGNALS and status in (128 + SIGNALS[trouble], -SIGNALS[trouble]):
        return None
    if trouble in LIMITS and status in (2, 3) and re.search(LIMITS[trouble][2], said):
        return None
    if status == 1 and "stopped before" in said:
        return None
    return f"status {status}: {said}"


def run_once(build: Path, case: Case, trouble: str, chance: random.Random) -> str | None:
    """What went wrong, if anything."""
    def set_limit() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if trouble in LIMITS:
            resource.setrlimit(LIMITS[trouble][0], (limit, limit))

    limit = chance.choice(LIMITS[trouble][1]) if trouble in LIMITS else 0
    seconds = {"time limit": chance.uniform(0.001, 0.3), "stopped helper": 1}.get(trouble, 30)
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.ll"
        result.write_bytes(EARLIER)
        tool = subprocess.Popen(
            [build / "amdgpu-reduce", case.module, "-o", result, "--llvm", case.llvm,
             "-j", str(chance.randint(1, 4)), "--time-limit", f"{seconds:.3f}", "--", *case.flags],
            stderr=subprocess.PIPE, env={**ENV, "SOAK_MARK": folder, "TMPDIR": folder},
            preexec_fn=set_limit)
        disturb(tool, trouble, folder, chance)
        try:
            said = tool.communicate(timeout=HANG_SECONDS)[1].decode(errors="replace")
        except subprocess.TimeoutExpired:
            said = None
        deadline = time.monotonic() + GONE_SECONDS
        while (left := marked_processes(folder)) and time.monotonic() < deadline:
            time.sleep(0.02)
        for process in left:
            send(process, signal.SIGKILL)
        tool.wait()
        if said is None or left:
            return "it hangs" if said is None else f"{len(left)} processes are left"
        if trouble != "SIGKILL" and os.listdir(folder) != [result.name]:
            return f"it leaves {os.listdir(folder)}"
        fault = check_status(trouble, tool.returncode, said)
        return fault or check_result(case, result, tool.returncode)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("."), help="the tool's build tree")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--minutes", type=float, default=20, help="start no run after this time")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    cases = find_cases(args.build)
    if not cases:
        sys.exit("no case suits the engines of this build")
    deadline = time.monotonic() + 60 * args.minutes
    runs: Counter[str] = Counter()
    wrong = 0
    for number in range(args.runs):
        if time.monotonic() > deadline:
            break
        chance = random.Random(f"{args.seed} {number}")
        case, trouble = chance.choice(cases), chance.choice(TROUBLES)
        runs[trouble] += 1
        if fault := run_once(args.build.resolve(), case, trouble, chance):
            wrong += 1
            print(f"WRONG {number} {case.module.name}, {trouble}: {fault[:600]}", flush=True)
    kinds = ", ".join(f"{trouble} {count}" for trouble, count in sorted(runs.items()))
    print(f"{sum(runs.values())} runs ({kinds}): {wrong} wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
