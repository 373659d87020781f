"""--worse beside llvm-reduce with the equivalent script, on regressions between releases."""

import csv
import json
import math
import re
import subprocess
from pathlib import Path

from measure import PEER_SWITCHES, Case, count_instructions, run

# The comment of llc's assembly, and the metadata that stands in where that is an expression.
FIELDS = {"vgprs": ("NumVgprs:", "vgpr_count"), "sgprs": ("(Total)?NumSgprs:", "sgpr_count"),
          "spills": ("none", "[sv]gpr_spill_count"), "occupancy": ("Occupancy:", "none"),
          "code-size": ("codeLenInByte =", "none")}
SCRIPT = """#!/bin/sh
echo >>"$0.calls"
measure() {{
  timeout 120 "llc-$1" -mtriple=amdgcn-amd-amdhsa {flags} "$2" -o - 2>/dev/null | awk '
    /Begin function / {{ own = $NF == "{kernel}" }}
    own && /^; {comment} [0-9]+$/ {{ value = $NF }}
    /^    .name:/ {{ listed = $NF == "{kernel}" }}
    listed && /^    .{key}:/ {{ sum += $NF }}
    END {{ if (value sum == "") exit 1; print value == "" ? sum : value }}'
}}
worse=$(measure {llvm} "$1") && good=$(measure {good} "$1") &&
  [ $(({sign} * (worse - good))) -ge {margin} ]
"""


def race(tool: Path, table: Path, inputs: Path, folder: Path, jobs: int, limit: float,
         only: str) -> None:
    print("| Case | LLVM | Input | Its gap | Seconds | Tests | Result | Faster |\n|---|"
          + "--:|" * 7)
    with table.open() as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            if not re.search(only, row["name"]):
                continue
            source, facts_path = folder / f"{row['name']}.ll", folder / "facts.json"
            subprocess.run([f"opt-{row['good']}", "-strip-debug", "-S", inputs / row["file"],
                            "-o", source], check=True)
            result = folder / "worse.ll"
            ours = run([str(tool), str(source), f"-j{jobs}", "--llvm", row["llvm"], "--good",
                        row["good"], "--worse", row["metric"], row["flags"], "-o", str(result),
                        "--json", str(facts_path), "--time-limit", str(limit)], limit + 60)
            if ours.status != 0:
                raise SystemExit(f"{row['name']}: {ours.printed}")
            facts = json.loads(facts_path.read_text())
            gap = facts["regression"]["input"]
            script = folder / f"{row['name']}.sh"
            comment, key = FIELDS[row["metric"]]
            width = gap["worse"] - gap["good"]
            script.write_text(SCRIPT.format(**row, kernel=gap["kernel"], comment=comment, key=key,
                                            sign=1 if width > 0 else -1,
                                            margin=math.ceil(abs(width) / 2)))
            script.chmod(0o755)
            if run([str(script), str(result)], limit).status != 0:
                raise SystemExit(f"{row['name']}: the script does not accept the result")
            # The good release edits, so that both can read what it writes.
            program, best = f"llvm-reduce-{row['good']}", folder / f"{row['name']}.peer"
            offered = subprocess.run([program, "--help"], capture_output=True, text=True).stdout
            peer = run([program, f"--test={script}", f"-j={jobs}", str(source), "-o", str(best),
                        *(switch for switch in PEER_SWITCHES if switch in offered)], limit, folder)
            left = count_instructions(best if best.exists() else source,
                                      Case("", "", row["good"], "", ""))
            cut = "" if peer.status == 0 else "+" if peer.status is None else " (died)"
            own_cut = "" if facts["status"] == "reduced" else "+"
            print(f"| {row['name']} | {row['llvm']} against {row['good']} "
                  f"| {facts['input']['instructions']:,} | {gap['worse']:.0f} / {gap['good']:.0f} "
                  f"| {ours.seconds:.1f}{own_cut} / {peer.seconds:.1f}{cut} "
                  f"| {facts['tests']} / {len(Path(f'{script}.calls').read_text()) - 1} "
                  f"| {facts['output']['instructions']} / {left} "
                  f"| {peer.seconds / ours.seconds:.1f}x{cut} |", flush=True)
