#!/usr/bin/env bats
# Triton, Zig and rustc, each made to fail in the AMDGPU back end. ./run installs them in FRONT_ENDS.
# shellcheck disable=SC2030,SC2031

load ../e2e/common

SOURCES=$DATA/front_ends

# is_reduced OPERATION LLVM_PATTERN: facts.json has a short result with that failure.
is_reduced() {
  jq -e --arg signature "cannot select: $1 f64" --arg llvm "$2" \
    '.failure.signature == $signature and (.llvm | test($llvm)) and .output.instructions <= 3' facts.json
  head -n 1 reduced.ll | grep -q gfx942
}

@test "Triton: the kernel, its GPU and its line of Python, and the LLVM that stands in" {
  export TRITON_CACHE_DIR=$PWD/cache
  run -0 amdgpu-reduce --json facts.json -- "$FRONT_ENDS/triton/bin/python" "$SOURCES/power.py"
  is_reduced fpow .
  has "$output" "power.py:14"
  has "$output" "stands in"
}

@test "Triton: collect and triage, and nothing of a kernel that compiles" {
  export TRITON_CACHE_DIR=$PWD/cache
  sed 's/llvm_pow(x, x)/x/' "$SOURCES/power.py" >healthy.py
  amdgpu-reduce collect -o crashes -- "$FRONT_ENDS/triton/bin/python" healthy.py
  [[ -z $(ls crashes) ]]
  run -134 amdgpu-reduce collect -o crashes -- "$FRONT_ENDS/triton/bin/python" "$SOURCES/power.py"
  amdgpu-reduce triage crashes -o night --fail-on-unjudged
  jq -e '.failures[0] | (.source | endswith("power.py")) and .line == 14' night/summary.json
}

@test "Zig is judged by its own LLVM" {
  export ZIG_GLOBAL_CACHE_DIR=$PWD/cache ZIG_LOCAL_CACHE_DIR=$PWD/cache
  run -0 amdgpu-reduce --json facts.json -- "$FRONT_ENDS/zig/bin/zig" build-obj -target amdgcn-amdhsa \
    -mcpu=gfx942 -OReleaseFast "$SOURCES/wave.zig"
  is_reduced fsin '^20\.'
  has "$output" "wave.zig:2"
}

@test "rustc is judged by its own LLVM" {
  export RUSTC_BOOTSTRAP=1
  run -0 amdgpu-reduce --json facts.json -- "$FRONT_ENDS/rust/bin/rustc" --target amdgcn-amd-amdhsa \
    -Ctarget-cpu=gfx942 -O -Cdebuginfo=1 --crate-type=cdylib "$SOURCES/wave.rs"
  is_reduced fsin '^22\.1\.2$'
  has "$output" "wave.rs:10"
}
