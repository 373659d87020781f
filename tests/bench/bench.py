#!/usr/bin/env python3
"""amdgpu-reduce beside the same release's llvm-reduce, in one run. Prints Markdown.

Parts: small, own (the same, naming llc by its path), mir, large (builds its inputs from
Debian's packages; llvm-reduce needs about 20 minutes), worse, wrong, report, command, growth,
workers, triage; collect, which needs hipcc and rocPRIM; unseen and fixed, which need
--llvm-tests; and tree, which also needs --tree and llvm-reduce-23.
"""

import argparse
import dataclasses
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import chart
import collect
import regressions
import wrong_code
from measure import ENV, Case, Reduction, llc_fails, read_cases, run, run_peer, run_tool

HERE = Path(__file__).resolve().parent
SMALL = HERE.parent / "cases"
CHARTED = "hc-sextload"
# Templates that keep the front end and the optimizer busy, and a sine that cannot be selected.
HIP_SOURCE = """
template <int N> __attribute__((device)) double mix(double *p, double x) {
  if constexpr (N < 2) return x * p[N];
  else return mix<N / 2>(p, x + p[N]) + mix<N - N / 2 - 1>(p, x * N);
}
template <int N> __attribute__((global)) void kernel(double *p) {
  *p = N == 75 ? __builtin_sin(*p) : mix<N>(p, *p);
}
""" + "".join(f"template __attribute__((global)) void kernel<{n}>(double *);\n" for n in range(150))


class Bench:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.build: Path = args.build.resolve()
        self.tool = self.build / "amdgpu-reduce"
        self.inputs: Path = (args.inputs or self.build / "build" / "large").resolve()
        self.jobs: int = args.jobs
        self.limit: float = args.limit
        self.only: str = args.only
        self.tree: Path | None = args.tree
        self.llvm_tests: Path | None = args.llvm_tests
        self.folder = folder
        listed = subprocess.check_output([self.tool, "--list-llvm"], text=True)
        self.releases = [line.split(".")[0] for line in listed.splitlines()]

    def cases(self, table: Path) -> list[Case]:
        return [case for case in read_cases(table)
                if case.llvm in self.releases and re.search(self.only, case.name)]

    def reduce(self, case: Case, source: Path, *options: str,
               by_path: bool = False) -> tuple[Reduction, Path]:
        result = self.folder / f"{case.name}.reduced{source.suffix}"
        llc = shutil.which(f"llc-{case.llvm}", path=ENV["PATH"]) if by_path else None
        return run_tool(self.tool, case, source, result, [f"-j{self.jobs}", *options],
                        self.limit, llc)[0], result

    def draw(self, case: Case, ours: Reduction, peer: Reduction) -> None:
        start = (0.0, ours.history[0][1])
        curves = {name: [start, *each.history, (each.seconds, each.instructions)]
                  for name, each in (("amdgpu-reduce", ours), ("llvm-reduce", peer))}
        (self.build / "build").mkdir(exist_ok=True)
        (self.build / "build" / "size-over-time.svg").write_text(chart.draw(case.name, curves))

    def race(self, cases: list[Case], inputs: Path, by_path: bool = False) -> None:
        print("| Case | LLVM | Input | Seconds | Tests | Result | Peak MB | Faster | Floors | "
              "Memory / llc |\n|---|" + "--:|" * 9)
        ratios: list[tuple[float, float, float]] = []
        sizes = []  # where both have finished
        for case in cases:
            source = inputs / case.file
            peer = run_peer(case, source, self.folder, self.jobs, self.limit, case.name == CHARTED)
            ours, result = self.reduce(case, source, by_path=by_path)
            first = llc_fails(case, source)
            floor = first.seconds + llc_fails(case, result).seconds
            ratios.append((peer.seconds / ours.seconds, ours.seconds / floor,
                           max(ours.instructions, 1) / max(peer.instructions, 1)))
            if ours.finished and peer.finished:
                sizes.append(ratios[-1][2])
            cut = ["" if each.finished else "+" for each in (ours, peer)]
            print(f"| {case.name} | {case.llvm} | {ours.history[0][1]:,} "
                  f"| {ours.seconds:.2f}{cut[0]} / {peer.seconds:.1f}{cut[1]} "
                  f"| {ours.tests} / {peer.tests} | {ours.instructions} / {peer.instructions} "
                  f"| {ours.peak_mb:.0f} / {peer.peak_mb:.0f} | {ratios[-1][0]:.1f}x{cut[1]} "
                  f"| {ratios[-1][1]:.1f} | {ours.peak_mb / first.peak_mb:.2f} |", flush=True)
            if case.name == CHARTED:
                self.draw(case, ours, peer)
        if ratios:
            speed, floors = [statistics.geometric_mean(row[i] for row in ratios) for i in range(2)]
            print(f"\nGeometric means: {speed:.1f} times faster, {floors:.1f} times the floor, "
                  f"{statistics.geometric_mean(sizes or [1]):.2f} times the instructions "
                  f"in the {len(sizes)} cases that both have finished.")

    def small(self) -> None:
        self.race(self.cases(SMALL / "cases.tsv"), SMALL)

    def own(self) -> None:
        self.race(self.cases(SMALL / "cases.tsv"), SMALL, by_path=True)

    def mir(self) -> None:
        """llc's print before the failing pass, less a flag that LLVM 19 cannot read back."""
        cases = []
        for case in self.cases(SMALL / "mir.tsv"):
            flags = case.flags.replace("-run-pass", "-stop-before").split()
            llc = [f"llc-{case.llvm}", *flags, str(SMALL / case.file), "-o", "-"]
            path = self.folder / f"{case.name}.mir"
            path.write_text(subprocess.check_output(llc, text=True).replace(" nusw ", " "))
            if run([llc[0], *flags[:2], "-run-pass=none", str(path), "-o", os.devnull], 60).status:
                print(f"{case.name} is left out: llvm-reduce cannot read it.\n")
            else:
                cases.append(dataclasses.replace(case, file=path.name))
        self.race(cases, self.folder)

    def build_tree(self) -> None:
        """Assertion failures in LLVM 23's tests, with no library of that release at hand."""
        if not self.tree or not self.llvm_tests:
            print("This part needs --tree and --llvm-tests.")
            return
        tools = self.folder / "tools"
        tools.mkdir()
        for name in "llc", "opt":
            (tools / f"{name}-tree").symlink_to(self.tree.resolve() / "bin" / name)
        (tools / "llvm-reduce-tree").symlink_to(shutil.which("llvm-reduce-23") or "llvm-reduce-23")
        os.environ["PATH"] = ENV["PATH"] = f"{tools}:{ENV['PATH']}"
        ENV["AMDGPU_REDUCE_LLVM_PATH"] = ""
        cases = [case for case in read_cases(HERE / "tree.tsv") if re.search(self.only, case.name)]
        self.race(cases, self.llvm_tests.resolve(), by_path=True)

    def unseen(self) -> None:
        """Failures of LLVM's own tests under random flags, by a seed that nothing was tuned on."""
        if not self.llvm_tests:
            print("This part needs --llvm-tests.")
            return
        table = self.folder / "unseen.tsv"
        table.write_bytes(subprocess.check_output(
            [HERE.parent / "sweep" / "sweep.py", self.llvm_tests, f"--build={self.build}", "--list",
             "--seed=1226", "--failures=20", "--each=1"]))
        self.race(self.cases(table), self.llvm_tests.resolve())

    def fixed(self) -> None:
        """The share of each tool's results that the release with the input's fix compiles."""
        if not self.llvm_tests:
            print("This part needs --llvm-tests.")
            return
        slips = [str(HERE.parent / "sweep" / "slips.py"), str(self.llvm_tests),
                 f"--build={self.build}", f"--cases={HERE / 'fixed.tsv'}", "--limit=30"]
        for title, option in ("hidden", "--peer"), ("installed", "--show-fixed"):
            print(f"With the later releases {title}:\n", flush=True)
            subprocess.run([*slips, option], check=True)

    def large_inputs(self) -> Path:
        if not all((self.inputs / case.file).exists() for case in read_cases(HERE / "large.tsv")):
            subprocess.run([HERE / "make-inputs", self.inputs], check=True)
        return self.inputs

    def large(self) -> None:
        self.race(self.cases(HERE / "large.tsv"), self.large_inputs())

    def worse(self) -> None:
        regressions.race(self.tool, HERE / "regressions.tsv", self.large_inputs(), self.folder,
                         self.jobs, self.limit, self.only)

    def wrong(self) -> None:
        wrong_code.race(self.tool, self.folder, self.jobs, self.limit, self.only)

    def report(self) -> None:
        for option in "--json", "--report":
            extra = [self.reduce(case, SMALL / case.file, option,
                                 str(self.folder / option.strip("-")))[0].seconds
                     - self.reduce(case, SMALL / case.file)[0].seconds
                     for case in self.cases(SMALL / "cases.tsv")]
            print(f"{option} adds {statistics.median(extra):.2f} s to the median small case, "
                  f"and at most {max(extra):.1f} s.")

    def growth(self) -> None:
        """The time that is not the first compile, for ten times the input."""
        print("| Functions | Instructions in each | Guided | Seconds | Without the first test |\n"
              "|--:|--:|---|--:|--:|")
        case = Case("growth", "", self.releases[0], "-mcpu=gfx900 -O0", "")
        for options in list[str](), ["--skip-passes", "suspects,focus"]:
            for functions, length in (1000, 20), (10000, 20), (1, 5000), (1, 50000):
                source = self.folder / "generated.ll"
                source.write_text(generate(functions, length))
                ours, facts = run_tool(self.tool, case, source, self.folder / "growth.ll",
                                       [f"-j{self.jobs}", *options], self.limit)
                print(f"| {functions:,} | {length:,} | {'no' if options else 'yes'} "
                      f"| {ours.seconds:.2f} | {ours.seconds - facts['time']['first_test']:.2f} |",
                      flush=True)

    def command(self) -> None:
        """A command in place of an input, beside that command alone."""
        source = self.folder / "wave.hip"
        source.write_text(HIP_SOURCE)
        compile_ = ["clang-19", "-O2", "-nogpulib", "-nogpuinc", "--offload-arch=gfx90a",
                    "--offload-device-only", "-fno-crash-diagnostics", "-c", str(source)]
        alone = run(compile_, self.limit, self.folder)
        ours = run([str(self.tool), "--", *compile_], self.limit, self.folder)
        if not alone.status or ours.status:
            raise SystemExit(alone.printed + ours.printed)
        print(f"The failing compile takes {alone.seconds:.2f} s, and the tool "
              f"{ours.seconds:.2f} s with it: {ours.seconds / alone.seconds:.1f} times as long.")

    def healthy_build(self) -> None:
        collect.race(self.tool, self.folder / "hip", self.jobs, self.limit)

    def workers(self) -> None:
        subprocess.run([self.build / "tests/tools/simulate_workers"], check=True)

    def triage(self) -> None:
        command = [sys.executable, str(HERE / "triage.py"), f"--tool={self.tool}"]
        subprocess.run([*command, "--inputs=1000"], check=True)
        subprocess.run([*command, "--inputs=10000", "--no-peer"], check=True)


def generate(functions: int, length: int) -> str:
    """Arithmetic in short blocks, and in the middle of it all a sine that cannot be selected."""
    lines = ["declare double @llvm.sin.f64(double)"]
    for function in range(functions):
        lines.append(f"define double @f{function}(double %v0) {{")
        for step in range(1, length):
            if (function, step) == (functions // 2, length // 2):
                lines.append(f"  %v{step} = call double @llvm.sin.f64(double %v{step - 1})")
            else:
                lines.append(f"  %v{step} = fmul double %v{step - 1}, %v{max(step - 7, 0)}")
            if step % 100 == 0:
                lines.append(f"  br label %b{step}\nb{step}:")
        lines.append(f"  ret double %v{length - 1}\n}}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--parts",
        default="small,own,unseen,fixed,mir,large,worse,wrong,report,command,collect,growth,"
                "workers,triage,tree")
    parser.add_argument("--build", type=Path, default=Path("."), help="the build tree")
    parser.add_argument("--inputs", type=Path, help="where the large inputs are, or go")
    parser.add_argument("--tree", type=Path, help="a static build of LLVM 23 with assertions")
    parser.add_argument("--llvm-tests", type=Path, help="its llvm/test/CodeGen/AMDGPU")
    parser.add_argument("--only", default="", metavar="REGEX", help="cases whose name matches")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--limit", type=float, default=300, help="seconds for one reduction")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args, Path(folder))
        parts = {"small": bench.small, "own": bench.own, "mir": bench.mir, "large": bench.large,
                 "unseen": bench.unseen, "worse": bench.worse, "report": bench.report,
                 "growth": bench.growth, "workers": bench.workers, "fixed": bench.fixed,
                 "command": bench.command, "triage": bench.triage, "tree": bench.build_tree,
                 "collect": bench.healthy_build, "wrong": bench.wrong}
        for name in args.parts.split(","):
            if name not in parts:
                parser.error(f"unknown part {name}")
            print(f"\n## {name}\n", flush=True)
            parts[name]()


if __name__ == "__main__":
    main()
