#!/usr/bin/env python3
"""Judge random kernels, and the kernels of given modules, on each generation of GPU.

Each input with wrong code is kept in the output folder, with its reduced form, to be read.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from kernels import random_kernel

TARGETS = [
    "gfx900",
    "gfx90a",
    "gfx942",
    "gfx950",
    "gfx1030",
    "gfx1100",
    "gfx1201",
    "gfx1100 -mattr=+wavefrontsize64",
]
FLAGS = ["-O2", "-O0", "-O3", "-O2 -global-isel", "-O1"]
OUTCOMES = {0: "wrong", 1: "right", 5: "cannot be judged"}


@dataclass(frozen=True)
class Job:
    group: str
    name: str
    module: str


def kernels_of(path: Path) -> Iterator[Job]:
    """Each kernel is judged alone, with all that is not a kernel, and without its own target."""
    text = re.sub(
        r'^\s*;.*\n|^target triple.*|"target-(cpu|features)"="[^"]*"',
        "",
        path.read_text(errors="replace"),
        flags=re.M,
    )
    definition = re.compile(r"^ *define [^\n]*amdgpu_kernel [^\n@]*@([\w.]+).*?^ *}", re.M | re.S)
    rest = definition.sub("", text)
    for found in definition.finditer(text):
        yield Job("given kernels", f"{path.stem}.{found[1][:80]}", f"{rest}\n{found[0]}\n")


def jobs_of(options: argparse.Namespace) -> Iterator[Job]:
    for seed in range(options.seed, options.seed + options.random):
        has_reals = seed % 3 == 2
        yield Job(
            "random kernels with reals" if has_reals else "random integer kernels",
            f"random-{seed}",
            random_kernel(seed, has_reals),
        )
    files = [
        file
        for path in options.paths
        for file in (sorted(path.glob("*.ll")) if path.is_dir() else [path])
    ]
    for number, job in enumerate(job for file in files for job in kernels_of(file)):
        if number % options.step == options.seed % options.step:
            yield job


def judge(options: argparse.Namespace, number: int, job: Job) -> tuple[str, str]:
    """Returns the outcome, and the reason for it without the names of this kernel."""
    flags = (
        f"-mtriple=amdgcn-amd-amdhsa -mcpu={TARGETS[number % len(TARGETS)]} "
        f"{FLAGS[number % len(FLAGS)]}"
    )
    path = options.output / f"{number}-{job.name}.ll"
    path.write_text(f"; RUN: llc {flags} < %s\n{job.module}")
    tool = [options.build / "amdgpu-reduce", "--wrong-code", "-j1", "--llvm", options.llvm, path]
    done = subprocess.run(
        [*tool[:1], "check", *tool[1:], "-q"],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    reason = done.stderr.splitlines()[1:2] or [done.stderr]
    if done.returncode == 2 or "no code to judge" in done.stderr:
        path.unlink()
        return "does not compile", ""
    if done.returncode == 0:
        facts = path.with_suffix(".json")
        subprocess.run(
            [
                *tool,
                "-q",
                "--time-limit",
                "60",
                "--json",
                facts,
                "-o",
                path.with_suffix(".reduced.ll"),
            ],
            check=False,
        )
        print(
            f"{path}: {json.loads(facts.read_text()).get('failure', {}).get('message')}", flush=True
        )
    elif done.returncode in OUTCOMES:
        path.unlink()
    else:
        print(f"{path}: the tool has failed with status {done.returncode}", flush=True)
    words = re.sub(r"^.*?: (in @\S+, )?|%\S+ = (tail )?|\b\d+\b", "", reason[0])
    found = re.search(r"(.*?, in: )(?:.*?(@llvm[a-z.]*)|(\S+))", words)
    return (
        OUTCOMES.get(done.returncode, "broken"),
        found[1] + (found[2] or found[3]) if found else words[:100],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "paths", type=Path, nargs="*", help="modules, or folders such as LLVM's tests"
    )
    parser.add_argument("--build", type=Path, default=Path("."))
    parser.add_argument("--llvm", default="24", help="the release to judge")
    parser.add_argument("--random", type=int, default=1000, help="the number of random kernels")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--step", type=int, default=1, help="take only every Nth of the given kernels"
    )
    parser.add_argument("--output", type=Path, default=Path("build/wrong-code"))
    options = parser.parse_args()
    options.build = options.build.resolve()
    options.output.mkdir(parents=True, exist_ok=True)
    jobs = list(jobs_of(options))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(
            pool.map(lambda number: judge(options, number, jobs[number]), range(len(jobs)))
        )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for job, (outcome, _) in zip(jobs, results):
        counts[job.group][outcome] += 1
    reasons = Counter(reason for outcome, reason in results if outcome == "cannot be judged")
    for reason, count in reasons.most_common(40):
        print(f"{count:6}  {reason}")
    for group, outcomes in counts.items():
        compiled = outcomes.total() - outcomes["does not compile"]
        share = (outcomes["right"] + outcomes["wrong"]) / max(compiled, 1)
        print(
            f"{group}: {', '.join(f'{count} {name}' for name, count in sorted(outcomes.items()))}; "
            f"{share:.0%} of those that compile are judged"
        )
    return int(any(outcomes["broken"] for outcomes in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
