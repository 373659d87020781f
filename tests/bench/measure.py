"""Runs amdgpu-reduce, llvm-reduce and llc on one case, and believes only llc."""

import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ENV = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
PEER_SWITCHES = ["--write-tmp-files-as-bitcode", "--skip-verify-interesting-after-counting-chunks"]
NOT_AN_INSTRUCTION = re.compile(r"\s+(\]|i\d+ -?\w+, label|to label|#dbg_|uselistorder)")


@dataclass(frozen=True)
class Case:
    name: str
    file: str
    llvm: str
    flags: str
    regex: str

    @property
    def is_mir(self) -> bool:
        return "-run-pass=" in self.flags


@dataclass
class Run:
    status: int | None  # None past the limit
    printed: str
    seconds: float
    peak_mb: float  # of the largest process that was waited for


@dataclass
class Reduction:
    seconds: float
    tests: int
    instructions: int
    peak_mb: float
    finished: bool
    history: list[tuple[float, int]] = field(default_factory=list)


def read_cases(table: Path) -> list[Case]:
    with table.open() as rows:
        return [Case(**row) for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)]


def run(command: list[str], limit: float, folder: Path | None = None) -> Run:
    with tempfile.TemporaryFile() as errors:
        start = time.monotonic()
        child = subprocess.Popen(
            command, cwd=folder, env={**ENV, "TMPDIR": str(folder or tempfile.gettempdir())},
            start_new_session=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        timer = threading.Timer(limit, os.killpg, [child.pid, signal.SIGKILL])
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - start
        timer.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        printed = errors.read().decode(errors="replace")
    return Run(child.returncode if seconds < limit else None, printed, seconds,
               usage.ru_maxrss / 1024)


def count_instructions(path: Path, case: Case) -> int:
    if case.is_mir:
        bodies = "".join(re.findall(r"^body:.*\n((?: .*\n|\n)*)", path.read_text(), re.M))
        return len(re.findall(r"^ +(?!bb\.\d|successors:|liveins:|}|;)\S", bodies, re.M))
    text = subprocess.run([f"opt-{case.llvm}", "-S", path], capture_output=True, text=True).stdout
    lines = text.splitlines()
    return sum(line.startswith("  ") and not NOT_AN_INSTRUCTION.match(line) for line in lines)


def llc_fails(case: Case, path: Path) -> Run:
    command = [f"llc-{case.llvm}", *shlex.split(case.flags), str(path), "-o", os.devnull]
    ended = run(command, 600)
    if not ended.status or not re.search(case.regex, ended.printed):
        raise SystemExit(f"{case.name}: llc does not fail as it should on {path}")
    return ended


def run_tool(tool: Path, case: Case, source: Path, result: Path, options: list[str],
             limit: float, llc: str | None = None) -> tuple[Reduction, dict[str, Any]]:
    """With `llc`, the tool is told that binary in place of the release.

    --json also looks for advice, so the counts come from a second run, which is not timed.
    """
    facts_path = result.with_suffix(".json")
    command = [str(tool), str(source), "--time-limit", str(limit), *options, "-o", str(result)]
    compiler = [*(["--", llc] if llc else ["--llvm", case.llvm, "--"]), *shlex.split(case.flags)]
    ended, counted = [run([*command, *more, *compiler], limit + 60)
                      for more in (list[str](), ["--json", str(facts_path)])]
    if ended.status != 0 or counted.status != 0:
        raise SystemExit(f"{case.name}: {ended.printed}{counted.printed}")
    facts: dict[str, Any] = json.loads(facts_path.read_text())
    before = sum(facts["time"][part] for part in ("reading", "startup", "first_test"))
    history = [(before + seconds, size) for seconds, size in facts["history"]]
    reduction = Reduction(ended.seconds, facts["tests"], count_instructions(result, case),
                          facts["peak_memory_kb"] / 1024, facts["status"] == "reduced", history)
    return reduction, facts


def write_peer_test(case: Case, script: Path) -> None:
    """It counts its calls in a file beside it."""
    Path(f"{script}.calls").write_text("")
    script.write_text(
        f'#!/bin/sh\necho >>"$0.calls"\n'
        f'timeout 120 llc-{case.llvm} {case.flags} "$1" -o /dev/null 2>&1 |\n'
        f"  grep -qzP {shlex.quote(case.regex)}\n"
    )
    script.chmod(0o755)


def peer_command(case: Case, source: Path, result: Path, script: Path) -> list[str]:
    """llvm-reduce of the case's own release, with every speed switch that it has."""
    peer = f"llvm-reduce-{case.llvm}"
    offered = subprocess.run([peer, "--help"], capture_output=True, text=True).stdout
    switches = [switch for switch in PEER_SWITCHES if switch in offered]
    if case.is_mir:
        switches = ["-x=mir", *re.findall(r"-m(?:triple|cpu)=\S+", case.flags),
                    *(switch for switch in switches if "bitcode" not in switch)]
    return [peer, f"--test={script}", str(source), "-o", str(result), *switches]


def run_peer_command(command: list[str], limit: float, folder: Path) -> Run:
    ended = run(command, limit, folder)
    if ended.status and "isn't interesting" in ended.printed:  # some modules fail only as text
        ended = run([word for word in command if word != PEER_SWITCHES[0]], limit, folder)
    return ended


def keep_versions(path: Path, done: threading.Event, versions: list[tuple[float, Path]]) -> None:
    """Copies the file whenever it has changed; they are measured after the clock has stopped."""
    start, seen = time.monotonic(), 0
    while not done.wait(0.25):
        if path.exists() and path.stat().st_mtime_ns != seen:
            seen = path.stat().st_mtime_ns
            copy = shutil.copy(path, path.with_suffix(f".{len(versions)}"))
            versions.append((time.monotonic() - start, Path(copy)))


def run_peer(case: Case, source: Path, folder: Path, jobs: int, limit: float,
             wants_history: bool) -> Reduction:
    script, result = folder / f"{case.name}.sh", folder / f"{case.name}.peer"
    write_peer_test(case, script)
    command = [*peer_command(case, source, result, script), f"-j={jobs}"]
    if case.is_mir:
        command.pop()  # it crashes with more than one job
    versions: list[tuple[float, Path]] = []
    done = threading.Event()
    if wants_history:
        threading.Thread(target=keep_versions, args=(result, done, versions)).start()
    ended = run_peer_command(command, limit, folder)
    done.set()
    sizes = [(seconds, count_instructions(path, case)) for seconds, path in versions]
    return Reduction(ended.seconds, len(Path(f"{script}.calls").read_text()),
                     count_instructions(result if result.exists() else source, case),
                     ended.peak_mb, ended.status == 0, [size for size in sizes if size[1]])
