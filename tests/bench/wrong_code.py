"""--wrong-code beside llvm-reduce with `check --wrong-code` as its script."""

import json
import re
import shlex
import statistics
import subprocess
from pathlib import Path

from measure import PEER_SWITCHES, Case, count_instructions, run

INPUTS = Path(__file__).resolve().parent.parent / "data" / "wrong"
CASES = [Case("sdwa-sign", "sdwa-sign.ll", "22", "-mcpu=gfx90a -O2", ""),
         Case("bitop3", "bitop3.ll", "22", "-mcpu=gfx950 -O0", ""),
         Case("udiv24-dag", "udiv24-dag.ll", "22", "-mcpu=gfx90a -O0", ""),
         Case("exec-spill", "exec-spill.ll", "22", "-mcpu=gfx90a -O0", "")]


def race(tool: Path, folder: Path, jobs: int, limit: float, only: str) -> None:
    print("| Case | LLVM | Input | Seconds | Tests | Result | Faster |\n|---|" + "--:|" * 6)
    ratios = []
    for case in (case for case in CASES if re.search(only, case.name)):
        source, facts_path = INPUTS / case.file, folder / "facts.json"
        options = ["--wrong-code", "--llvm", case.llvm, *case.flags.split()]
        ours = run([str(tool), str(source), *options, f"-j{jobs}", "-o", str(folder / "wrong.ll"),
                    "--json", str(facts_path), "--time-limit", str(limit)], limit + 60)
        if ours.status != 0:
            raise SystemExit(f"{case.name}: {ours.printed}")
        facts = json.loads(facts_path.read_text())
        # Under -q, `check` looks for no witness and no guilty pass.
        script, best = folder / f"{case.name}.sh", folder / f"{case.name}.peer"
        check = shlex.join([str(tool), "check", "-q", *options])
        script.write_text(f'#!/bin/sh\necho >>"$0.calls"\nexec {check} "$1" 2>/dev/null\n')
        script.chmod(0o755)
        program = f"llvm-reduce-{case.llvm}"
        offered = subprocess.run([program, "--help"], capture_output=True, text=True).stdout
        peer = run([program, f"--test={script}", f"-j={jobs}", str(source), "-o", str(best),
                    *(switch for switch in PEER_SWITCHES if switch in offered)], limit, folder)
        cut = "" if peer.status == 0 else "+" if peer.status is None else " (died)"
        ratios.append(peer.seconds / ours.seconds)
        print(f"| {case.name} | {case.llvm} | {facts['input']['instructions']} "
              f"| {ours.seconds:.1f} / {peer.seconds:.1f}{cut} "
              f"| {facts['tests']} / {len(Path(f'{script}.calls').read_text())} "
              f"| {facts['output']['instructions']} "
              f"/ {count_instructions(best if best.exists() else source, case)} "
              f"| {ratios[-1]:.1f}x{cut} |", flush=True)
    if ratios:
        print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f} times faster.")
