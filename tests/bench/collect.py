"""What `collect` adds to a healthy build of HIP code: rocPRIM's algorithms, under make."""

import shutil
import statistics
from pathlib import Path

from measure import run

ROUNDS = 5
CALLS = {
    "sort": "radix_sort_keys(scratch, bytes, in, out, count)",
    "scan": "inclusive_scan(scratch, bytes, in, out, count, rocprim::plus<float>())",
    "reduce": "reduce(scratch, bytes, in, out, count, rocprim::maximum<float>())",
    "difference": "adjacent_difference(scratch, bytes, in, out, count, rocprim::minus<float>())",
}
SOURCE = """#include <rocprim/rocprim.hpp>
hipError_t run_{name}(void *scratch, size_t &bytes, float *in, float *out, size_t count) {{
  return rocprim::{call};
}}
"""
MAKEFILE = """all: $(patsubst %.hip,%.o,$(wildcard *.hip))
%.o: %.hip
\thipcc -O3 -std=c++17 --offload-arch=gfx90a -c $<
"""


def race(tool: Path, folder: Path, jobs: int, limit: float) -> None:
    if not shutil.which("hipcc") or not Path("/usr/include/rocprim").exists():
        print("This part needs hipcc and librocprim-dev.")
        return
    folder.mkdir()
    (folder / "Makefile").write_text(MAKEFILE)
    for name, call in CALLS.items():
        (folder / f"{name}.hip").write_text(SOURCE.format(name=name, call=call))

    def build(*prefix: str) -> float:
        done = run([*prefix, "make", "-B", f"-j{jobs}"], limit, folder)
        if done.status != 0:
            raise SystemExit(done.printed)
        return done.seconds

    build()  # The first build reads the compiler and the headers from the disk.
    pairs = [(build(), build(str(tool), "collect", "-o", "crashes", "--")) for _ in range(ROUNDS)]
    added = [100 * (collected / alone - 1) for alone, collected in pairs]
    print(f"The build takes {statistics.median(alone for alone, _ in pairs):.1f} s. Over {ROUNDS} "
          f"pairs of builds, collect adds a median of {statistics.median(added):.1f}%, "
          f"from {min(added):.1f}% to {max(added):.1f}%.")
