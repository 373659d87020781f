#!/usr/bin/env bats
# Programs other than clang that run LLVM's back end in their own process. tests/front_ends/ has the
# tests of those that Debian does not package.
# shellcheck disable=SC2016,SC2154

load common
load builds

FRONT_ENDS=$DATA/front_ends

# Builds ./embed with the shared library of that release, or else of LLVM 19 or 23.
an_embedder() {
  release=${1:-19}
  (($#)) || has_llvm 19 || release=23
  needs cc
  needs_llvm "$release"
  local flags
  "$(llvm_tool "$release" llvm-config)" --link-shared --libs >/dev/null || skip "needs a shared LLVM"
  read -ra flags < <("$(llvm_tool "$release" llvm-config)" --link-shared --cflags --ldflags --libs | xargs)
  cc "$FRONT_ENDS/embed.c" "${flags[@]}" -o embed
}

@test "the C API: the module that fails, among those that compile, is judged by that library" {
  an_embedder
  run -0 amdgpu-reduce --json facts.json -- ./embed gfx942 "$DATA/modules/healthy.ll" "$CRASH"
  jq -e --arg release "$release." '.failure.signature == "cannot select: fsin f64" and
    (.llvm | startswith($release)) and .output.instructions == 2' facts.json
  head -n 1 reduced.ll | grep -q gfx942
  lacks "$output" "stands in"
  has "$output" "the optimization level of embed is not known"
}

@test "the C API: a program does under collect what it does alone, and only its failure is kept" {
  an_embedder
  ./embed gfx942 "$DATA/modules/healthy.ll" >alone
  amdgpu-reduce collect -o crashes -- ./embed gfx942 "$DATA/modules/healthy.ll" >collected
  cmp alone collected
  # The program fails for a reason of its own after a healthy compile.
  run -2 amdgpu-reduce collect -o crashes -- ./embed gfx942 "$DATA/modules/healthy.ll" missing.ll
  [[ -z $(ls crashes) ]]
  run -134 amdgpu-reduce collect -o crashes -- ./embed gfx942 "$CRASH"
  amdgpu-reduce triage crashes -o night --fail-on-unjudged
  jq -e '[.failures[].signature] == ["cannot select: fsin f64"]' night/summary.json
}

@test "--anonymize leaves out the name of the program, also after collect" {
  an_embedder
  mv embed secret_compiler
  run -0 amdgpu-reduce --anonymize --report direct -- ./secret_compiler gfx942 "$CRASH"
  run -134 amdgpu-reduce collect -o crashes -- ./secret_compiler gfx942 "$CRASH"
  amdgpu-reduce -q --anonymize --report collected -o collected.ll crashes/*.ll
  run -1 grep -r secret direct collected
}

@test "the C API: a crash that prints nothing is reduced" {
  an_embedder 22
  run -139 ./embed gfx1030 "$CASES/segv-peephole-sdwa-ballot-or.ll"
  [[ -z $output ]]
  amdgpu-reduce -q -- ./embed gfx1030 "$CASES/segv-peephole-sdwa-ballot-or.ll"
  llc_prints 22 reduced.ll "SI Peephole SDWA" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030
}

@test "the C API of a library that Python has opened with dlopen()" {
  an_embedder
  needs python3
  library=$(ldd embed | grep -oP '=> \K\S*libLLVM\S*')
  amdgpu-reduce -q -- python3 "$FRONT_ENDS/embed.py" "$library" gfx1100 "$CRASH"
  llc_prints "$release" reduced.ll "Cannot select.*fsin" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
}

@test "mlir-opt, whose module names no GPU; its input alone is called MLIR" {
  needs_llvm 22
  needs mlir-opt-22
  run -0 amdgpu-reduce -- mlir-opt-22 "$FRONT_ENDS/wave.mlir" --gpu-module-to-binary=format=isa
  has "$output" "Using LLVM 22."
  head -n 1 reduced.ll | grep -q gfx942
  llc_prints 22 reduced.ll "Cannot select.*fsin" -mcpu=gfx942
  run -2 amdgpu-reduce "$FRONT_ENDS/wave.mlir"
  has "$output" "MLIR"
}

@test "a failure of LLVM that leaves no module is not denied" {
  an_embedder
  run -1 amdgpu-reduce -- env -u LD_PRELOAD ./embed gfx942 "$CRASH"
  has "$output" "shows a crash of LLVM"
  lacks "$output" "not by a failure"
}
