#!/usr/bin/env python3
"""Run random kernels in the reference and, rewritten for the host, in lli; compare the bytes."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from kernels import WORKGROUP, random_kernel


def bytes_of(argument: dict[str, Any]) -> bytes:
    words = argument.get("contents") or argument["value"]
    period = b"".join(
        int(str(word), 0).to_bytes(int(argument["type"][1:]) // 8, "little") for word in words
    )
    size = int(argument.get("size", len(period)))
    return (period * (size // len(period) + 1))[:size]


def for_host(kernel: str, launch: dict[str, Any]) -> str:
    """main() calls the kernel for each work-item in turn, and writes the second buffer."""
    source, target, a, b = map(bytes_of, launch["arguments"])
    text = re.sub(r",? addrspace\(\d\)|amdgpu_kernel |^target triple.*", "", kernel, flags=re.M)
    text = text.replace("call i32 @llvm.amdgcn.workitem.id.x()", "load i32, ptr @id")
    for name, data in (("in", source), ("out", target)):
        text += f'@{name} = global [{len(data)} x i8] c"\\{data.hex(chr(92))}", align 16\n'
    return (
        text
        + f"""@id = global i32 0
declare i64 @write(i32, ptr, i64)
define i32 @main() {{
  br label %loop
loop:
  call void @k(ptr @in, ptr @out, i32 {int.from_bytes(a, "little", signed=True)},
               i64 {int.from_bytes(b, "little", signed=True)})
  %id = load i32, ptr @id
  %next = add i32 %id, 1
  store i32 %next, ptr @id
  %is_done = icmp eq i32 %next, {WORKGROUP}
  br i1 %is_done, label %end, label %loop
end:
  call i64 @write(i32 1, ptr @out, i64 {len(target)})
  ret i32 0
}}
"""
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run_kernel")
    parser.add_argument("lli")
    parser.add_argument("--kernels", type=int, default=20)
    options = parser.parse_args()
    compared = differing = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kernel.ll")
        for seed in range(options.kernels):
            kernel = random_kernel(seed, has_reals=seed % 2 == 1, has_barriers=False)
            path.write_text(kernel)
            reference = json.loads(subprocess.check_output([options.run_kernel, "reference", path]))
            if reference["why"]:
                print(f"seed {seed}: {reference['why']}")
                continue
            host = subprocess.check_output(
                [options.lli, "-O0"], input=for_host(kernel, reference["launch"]).encode()
            )
            compared += 1
            for index, byte in enumerate(re.findall("..", reference["buffers"][1])):
                if byte != ".." and int(byte, 16) != host[index]:
                    print(f"seed {seed}: byte {index} is {byte}, and {host[index]:02x} in lli")
                    differing += 1
                    break
    print(f"{compared} of {options.kernels} kernels compared, {differing} differ")
    return int(differing > 0 or compared < 0.7 * options.kernels)


if __name__ == "__main__":
    sys.exit(main())
