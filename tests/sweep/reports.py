#!/usr/bin/env python3
"""Check the reports on failures that a later release has fixed, with that release in PATH.

No report may blame the program. The real llc must compile the result under each cure that a report
lists. Each test.ll must pass on the release with the fix, and so must nine of ten test.mir.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from slips import OURS, FixedCase, find_llc, read_cases
from sweep import COMPILE_SECONDS, ENV

LEAST_SHARE_OF_MIR = 0.9
KEPT_FUNCTION = re.compile(r"^define (?!internal|private|linkonce)[^@]*@([\w.]+)\(", re.M)


def cure_holds(cure: dict[str, Any], result: Path) -> bool:
    """Whether the real llc of the cure's release writes every function of the result."""
    llc = find_llc(cure["llvm"].split(".")[0])
    flags = [flag for flag in cure["command"][1:] if not flag.startswith("-filetype")]
    done = subprocess.run([llc, *flags, result, "-o", "-"], capture_output=True, text=True,
                          errors="replace", env=ENV, timeout=COMPILE_SECONDS, check=False)
    return done.returncode == 0 and all(f"\n{name}:" in done.stdout
                                        for name in KEPT_FUNCTION.findall(result.read_text()))


def test_passes(test: Path, release: str) -> bool:
    """Runs the test's RUN line as lit would, with the tools of this release."""
    llc = find_llc(release)
    checker = shutil.which(f"FileCheck-{release}") or llc.with_name("FileCheck")
    line = test.read_text().split("RUN: ", 1)[1].split("\n", 1)[0]
    for word, path in ("^llc", llc), ("FileCheck", checker), ("%s", test):
        line = re.sub(word, shlex.quote(str(path)), line)
    return subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, env=ENV,
                          timeout=COMPILE_SECONDS, check=False).returncode == 0


def check_case(args: argparse.Namespace, case: FixedCase, folder: Path) -> Counter[str]:
    """Returns how many things were checked and, under "bad NAME", how many of them were wrong."""
    done = subprocess.run(
        [args.build / OURS, args.modules / case.file, "-q", "-o", folder / "out.ll", "--report",
         folder, "--llvm", case.llvm, "--", *shlex.split(case.flags)], env=ENV, check=False)
    checks = [("reports", "", done.returncode == 0)]
    if done.returncode == 0:
        facts = json.loads((folder / "result.json").read_text())
        checks.append(("causes", "program", facts["failure"]["cause"] != "program"))
        checks += [("cures", cure["name"], cure_holds(cure, folder / "reduced.ll"))
                   for cure in facts["explanation"]["cures"]]
        checks += [(name, "", test_passes(folder / name, case.fixed))
                   for name in ("test.ll", "test.mir") if (folder / name).exists()]
    counts: Counter[str] = Counter()
    for name, detail, holds in checks:
        counts.update([name] if holds else [name, f"bad {name}"])
        if not holds:
            print(f"WRONG in {case.name}: {name} {detail}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", type=Path, help="the folder that the table's files are in")
    parser.add_argument("--cases", type=Path, metavar="TABLE", help="as slips.py --list prints it",
                        default=Path(__file__).resolve().parent.parent / "bench" / "fixed.tsv")
    parser.add_argument("--only", default="", metavar="REGEX", help="cases whose name matches")
    parser.add_argument("--build", type=Path, default=Path("."), help="the tool's build tree")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the reports here")
    args = parser.parse_args()
    args.build = args.build.resolve()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for case in read_cases(args.cases):
            if re.search(args.only, case.name):
                folder = (args.keep or Path(scratch)) / case.name
                folder.mkdir(parents=True, exist_ok=True)
                counts += check_case(args, case, folder)
    strict = ["reports", "causes", "cures", "test.ll"]
    for name in *strict, "test.mir":
        print(f"{name}: {counts[name] - counts[f'bad {name}']} of {counts[name]} hold")
    has_enough_mir = counts["bad test.mir"] <= (1 - LEAST_SHARE_OF_MIR) * counts["test.mir"]
    is_clean = counts["reports"] and not any(counts[f"bad {name}"] for name in strict)
    return 0 if is_clean and has_enough_mir else 1


if __name__ == "__main__":
    sys.exit(main())
