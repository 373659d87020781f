#!/usr/bin/env bats
# The guilty pass, and the tests of a report: they must pass once the bug is fixed, and test it.
# shellcheck disable=SC2154,SC2016

load common
load report

@test "a pipeline comes down to the pass that breaks the IR, which is named in the verifier's place" {
  load_case broken-ir-promote-alloca-nibbles
  needs_llvm 19
  for pipeline in -O3 '-passes=function(early-cse,amdgpu-promote-alloca,instcombine),globaldce'; do
    run -0 amdgpu-reduce "$case_file" --llvm 19 --report bug -o result.ll -- opt -mcpu=gfx90a "$pipeline"
    has "$output" "The pass that breaks the IR: AMDGPUPromoteAlloca"
    [[ $(head -n 1 bug/test.ll) =~ \ -passes=amdgpu-promote-alloca[a-z-]*\  ]]
    amdgpu-reduce check -q bug/test.ll --llvm 19 --oracle ir-verifier
    amdgpu-reduce check -q result.ll --llvm 19 -- opt -mcpu=gfx90a "$pipeline"
  done
  amdgpu-reduce check -q "$case_file" --llvm 19 --json - -- "${case_flags[@]}" |
    jq -e '.failure.pass | startswith("AMDGPU Promote Alloca")'
}

@test "the test has the IR as it reaches the guilty pass" {
  needs_llvm 19
  # Only inlining brings the accesses to the alloca.
  cat >in.ll <<'END'
define internal <8 x i4> @half(ptr addrspace(5) %p, <16 x i4> %all) alwaysinline {
  store <16 x i4> %all, ptr addrspace(5) %p
  %low = load <8 x i4>, ptr addrspace(5) %p
  ret <8 x i4> %low
}
define <8 x i4> @f(<16 x i4> %all) {
  %slot = alloca <16 x i4>, addrspace(5)
  %low = call <8 x i4> @half(ptr addrspace(5) %slot, <16 x i4> %all)
  ret <8 x i4> %low
}
END
  amdgpu-reduce -q in.ll --llvm 19 --skip-passes inline,optimize --report bug -- opt -mcpu=gfx90a \
    '-passes=always-inline,function(dce,amdgpu-promote-alloca)'
  grep -q ' call ' bug/reduced.ll
  has "$(head -n 1 bug/test.ll)" " -passes=amdgpu-promote-alloca "
  lacks "$(cat bug/test.ll)" " call "
  has "$(cat bug/report.md)" "the IR as it reaches that pass"
}

@test "a late failure gives a short test.mir, and no variant changes the types of inline assembly" {
  load_case verifier-scheduler-asm-physreg-swap
  needs_llvm 22
  amdgpu-reduce -q "$case_file" --llvm 22 --report bug -- "${case_flags[@]}"
  (($(grep -cvE '^\s*(#|;|$)' bug/test.mir) <= 16))
  [[ $(grep -o 'call .* asm' bug/test.ll | sort -u | wc -l) == 1 ]]
  has "$(cat bug/report.md)" '`-run-pass=machine-scheduler` alone reproduces it'
  run_lit 22 bug/test.mir
  has "$output" "No live segment at use"
}

@test "where an analysis trips, the pass before which the code was sound is named" {
  needs_llvm 22
  cat >in.ll <<'END'
define void @signal(i32 %waves, i32 %groups) {
  %all = mul i32 %waves, %groups
  %count = add i32 %all, 7
  call void @llvm.amdgcn.ds.gws.init(i32 %count, i32 0)
  ret void
}
END
  private_tool alone "$(engines | grep '^22\.')"
  alone/amdgpu-reduce -q in.ll -mcpu=gfx900 --report bug -- -verify-machineinstrs
  has "$(head -n 1 bug/report.md)" "si-fold-operands makes bad machine code: "
  has "$(cat bug/report.md)" '`livevars`, which only analyses the code. It accepts the code before `si-fold-operands`'
  has "$(head -n 1 bug/test.mir)" "-run-pass=si-fold-operands,livevars "
  [[ -e bug/before-pass.mir ]]
}

@test "labels stand in their functions, callees first; a program's error is offered as a test too" {
  needs_llvm 22
  cat >in.ll <<'END'
@tile = addrspace(3) global [20000 x float] poison
define amdgpu_kernel void @outer() {
  call void @inner()
  ret void
}
define void @inner() noinline {
  store volatile float 0.0, ptr addrspace(3) @tile
  ret void
}
END
  amdgpu-reduce -q in.ll --llvm 22 --skip-passes inline,suspects -mcpu=gfx900 --report bug
  [[ $(grep -A1 '^define' bug/test.ll | grep -c 'CHECK-LABEL') == 2 ]]
  mkdir fixed refused
  sed -E 's/\[[0-9]{4,} x /[4 x /' bug/test.ll >fixed/test.ll
  run_lit 22 fixed/test.ll
  ((status == 0))
  { sed -n '/^## If the fix/,/^## Notes/p' bug/report.md | grep '^;' && grep -v '^;' bug/test.ll; } >refused/test.ll
  has "$(head -n 2 refused/test.ll)" "RUN: not llc"
  run_lit 22 refused/test.ll
  ((status == 0))
}

@test "no constant makes the failing operation trivial, and the function is named for it" {
  printf '%s\n' 'define fp128 @f(fp128 %x) {' '  %y = fmul fp128 %x, 0xL00000000000000004000800000000000' \
    '  ret fp128 %y' '}' >in.ll
  amdgpu-reduce -q in.ll -mcpu=gfx900 --report bug -- -O0
  grep -q 'define fp128 @fmul_fp128(' bug/test.ll
  run -1 grep -E 'fmul fp128 .*(0x[L0]*(3FFF)?0*|[01]\.0+e\+00)$' bug/test.ll
  printf '%s\n' 'define i32 @f(i32 %x) {' '  %y = and i32 %x, -16' '  %z = shl i32 %y, 0' '  ret i32 %z' '}' >masks.ll
  printf '#!/bin/sh\ngrep -q " and " "$1" && grep -q " shl " "$1"\n' >both.sh
  chmod +x both.sh
  run -0 amdgpu-reduce -q masks.ll --test both.sh -o -
  [[ $output =~ and\ i32\ %[a-z0-9]+,\ (1|-16|%) && $output =~ shl\ i32\ %[a-z0-9]+,\ (1|%) ]]
}

@test "a release that compiles the module finds the machine pass at fault, and passes its test" {
  needs_llvm 19 22
  cat >in.ll <<'END'
define void @swap(ptr addrspace(1) %slot, ptr addrspace(3) %left, ptr addrspace(3) %right) {
  %one = insertelement <2 x ptr addrspace(3)> zeroinitializer, ptr addrspace(3) %right, i32 0
  %both = insertelement <2 x ptr addrspace(3)> %one, ptr addrspace(3) %left, i32 1
  store <2 x ptr addrspace(3)> %both, ptr addrspace(1) %slot
  ret void
}
END
  flags=(-q in.ll -mcpu=gfx942 -global-isel --report bug)
  amdgpu-reduce --llvm 19 "${flags[@]}"
  has "$(head -n 1 bug/test.mir)" "-start-before=legalizer"
  has "$(head -n 1 bug/report.md)" "G_STORE in addrspace 1 left by legalizer"
  run_lit 22 bug/test.mir
  has "$output" "Passed: 1"
  # Without that release nothing shows whether the selector or the legalizer has to change.
  private_tool alone "$(engines | grep '^19\.')"
  alone/amdgpu-reduce "${flags[@]}"
  [[ ! -e bug/test.mir ]]
  has "$(cat bug/report.md)" "as it is not known which pass is at fault"
}

@test "test.ll varies the failing operation, and no instruction that only stands by" {
  needs_llvm 22
  cat >in.ll <<'END'
define ptr @round_down(ptr addrspace(3) %tile, i64 %bits, i64 %index) {
  %generic = addrspacecast ptr addrspace(3) %tile to ptr
  %row = call ptr @llvm.ptrmask.p0.i64(ptr %generic, i64 %bits)
  %cell = getelementptr i16, ptr %row, i64 %index
  ret ptr %cell
}
END
  amdgpu-reduce -q in.ll --llvm 22 --report bug -- opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes=infer-address-spaces,instsimplify
  jq -e '[.neighbours[] | select(.property == "type" and .outcome == "same")] | length > 1' bug/result.json
  [[ $(grep -oE 'getelementptr i[0-9]+' bug/test.ll | sort -u | wc -l) == 1 ]]
}
