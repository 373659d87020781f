#!/usr/bin/env bats
# Whatever cures the input must cure the result: by the guards, which need no other LLVM, and by the
# check of cures.

load common

HSA=-mtriple=amdgcn-amd-amdhsa

# alone RELEASE ARGUMENT...: reduces to out.ll or out.mir with a tool that knows no other LLVM.
alone() {
  private_tool alone "$(engines | grep "^$1\.")"
  alone/amdgpu-reduce -q "${@:2}"
}

# compiles RELEASE FILE FLAG...
compiles() {
  "$(llvm_tool "$1" llc)" "${@:3}" "$2" -o /dev/null
}

@test "LDS that the compiler counts wrongly does not become an array that is really too large" {
  needs_llvm 19 22
  alone 19 "$DATA/cures/lds-overcount.ll" -mcpu=gfx90a -o out.ll
  compiles 22 out.ll $HSA -mcpu=gfx90a
}

@test "the operands of inline assembly keep their types" {
  needs_llvm 22
  alone 22 "$DATA/cures/asm-wave64-mask.ll" -o out.ll -- -mcpu=gfx1030 -filetype=obj
  grep -F 'call { i64, i64 } asm' out.ll
  compiles 22 out.ll $HSA -mcpu=gfx900 -filetype=obj
}

@test "the failing instruction keeps the types of its operands, which are no part of its id" {
  needs_llvm 22
  flags=("$HSA" -mcpu=gfx1100 -global-isel -O0)
  alone 22 "$DATA/cures/concat-bytes.ll" -o out.ll --json facts.json -- "${flags[@]}"
  llc_prints 22 out.ll 'G_MERGE_VALUES %[^,]*\(s16\), %[^,]*\(s16\)' "${flags[@]}" -verify-machineinstrs
  jq -e '.failure.signature == "cannot select: G_MERGE_VALUES s32"' facts.json
}

@test "a uniform operand of an s constraint stays uniform" {
  needs_llvm 22
  alone 22 "$DATA/cures/uniform-asm-operand.ll" -mcpu=gfx900 -global-isel -o out.ll
  grep -E 'amdgpu_kernel|inreg' out.ll
}

@test "unreachable stays after an intrinsic that does not return" {
  needs_llvm 19
  cat >in.ll <<'END'
define amdgpu_cs void @next(ptr inreg %fallback, <3 x i32> inreg %scalars, i32 %lane, ptr %stage) {
  call void (ptr, i32, <3 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain.p0.i32.v3i32.i32(
      ptr %stage, i32 -1, <3 x i32> inreg %scalars, i32 %lane, i32 1, i32 32, i32 -1, ptr %fallback)
  unreachable
}
END
  flags=(-mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 -verify-machineinstrs)
  alone 19 in.ll -o out.ll -- "${flags[@]}"
  grep -A 1 'call .*cs.chain' out.ll | grep -x '  unreachable'
  # An edit that removes other hazards, here a second divergent callee, must not pay for this one.
  sed 's/@next/@other/' in.ll | cat in.ll - | sed 's/^ *ptr %stage/ptr inreg %stage/' >two.ll
  alone/amdgpu-reduce -q two.ll -o out.ll -- "${flags[@]}"
  grep -A 1 'call .*cs.chain' out.ll | grep -x '  unreachable'
}

@test "MIR keeps the frame registers that a fixed allocator spills through" {
  needs_llvm 19 22
  flags=("$HSA" -mcpu=gfx1100 -mattr=+real-true16 -run-pass=regallocfast -verify-machineinstrs)
  alone 19 "$DATA/cures/half-spill.mir" -o out.mir -- "${flags[@]}"
  compiles 22 out.mir "${flags[@]}"
}

# The fault of this release is that it cannot select fsin on double. In the next one, which the
# script stands for, the fix works only if the sine of a sum is taken.
with_later_release() {
  cat >in.ll <<'END'
define double @f(double %a, double %b, double addrspace(1)* %log) {
  store double %b, double addrspace(1)* %log
  %sum = fadd double %a, %b
  %sine = call double @llvm.sin.f64(double %sum)
  ret double %sine
}
declare double @llvm.sin.f64(double)
END
  mkdir later
  printf '#!/bin/sh\ngrep -q fadd || { echo "LLVM ERROR: still broken" >&2; exit 1; }\n' >later/llc-47
  chmod +x later/llc-47
  unset AMDGPU_REDUCE_LLVM_PATH
  PATH=$PWD/later:$PATH
}

@test "a result that a later llc in PATH does not compile is taken back, and -v says so" {
  with_later_release
  flags=(--llvm "$(engines | head -n 1)" -mcpu=gfx900)
  run -0 amdgpu-reduce in.ll -v -o out.ll "${flags[@]}"
  has "$output" "a result failed with LLVM 47, which cures the input"
  has "$(cat out.ll)" fadd
  lacks "$(cat out.ll)" store
  run -0 amdgpu-reduce in.ll -j1 -o again.ll "${flags[@]}"
  lacks "$output" "cures the input"
  cmp out.ll again.ll
  amdgpu-reduce triage -q in.ll "${flags[@]}"
  has "$(cat triage/*/reduced.ll)" fadd
}

@test "--loose, and a list of prefixes in place of PATH, each lift that check" {
  with_later_release
  flags=(--llvm "$(engines | head -n 1)" -mcpu=gfx900 -q -o out.ll)
  amdgpu-reduce in.ll --loose "${flags[@]}"
  lacks "$(cat out.ll)" fadd
  AMDGPU_REDUCE_LLVM_PATH='' amdgpu-reduce in.ll "${flags[@]}"
  lacks "$(cat out.ll)" fadd
}

@test "the integers that an unknown intrinsic is given stay, as they may be immediates" {
  needs_llvm 19
  cat >in.ll <<'END'
define amdgpu_ps void @copy(ptr addrspace(1) %from, ptr addrspace(3) inreg %to) {
  call void @llvm.amdgcn.load.async.to.lds.p1(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 16, i32 0)
  ret void
}
declare void @llvm.amdgcn.load.async.to.lds.p1(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
END
  alone 19 in.ll -mcpu=gfx908 -mtriple=amdgcn-mesa-mesa3d -global-isel -O0 -o out.ll
  has "$(cat out.ll)" 'i32 4, i32 16, i32 0)'
}

@test "an llc-N in PATH that has no library is listed, chosen by its number, and named by a header" {
  needs_llvm 19
  ! has_llvm 21 || skip "the script is to stand for a release that the build lacks"
  with_later_release
  mkdir numbered
  # shellcheck disable=SC2016
  printf '#!/bin/sh\n[ "$1" != --version ] || exit 0\nexec %s "$@"\n' \
    "$(llvm_tool 19 llc)" >numbered/llc-21
  chmod +x numbered/llc-21
  PATH=$PWD/numbered:$PATH
  run -0 amdgpu-reduce --list-llvm
  has "$output" "$PWD/numbered/llc-21"
  amdgpu-reduce in.ll --llvm 21 -mcpu=gfx900 -q -o out.ll
  has "$(cat out.ll)" "; LLVM 21"
  has "$(cat out.ll)" fadd
  amdgpu-reduce out.ll -q -o again.ll
  has "$(cat again.ll)" "; LLVM 21"
}

@test "one lucky run of a crash that comes and goes is no cure" {
  needs_llvm 22
  # This llc crashes on every module with a call, except in its first run on the whole input for gfx90a.
  cat >lucky-llc <<END
#!/bin/bash
[[ \$1 == --version ]] && exec $(llvm_tool 22 llc) --version
module=\$(cat)
[[ \$module == *'call void'* ]] || exit 0
[[ \$* == *gfx90a* && \$module == *store* ]] && mkdir "$PWD/lucky" && exit 0
kill -SEGV \$\$
END
  chmod +x lucky-llc
  printf '%s\n' 'define void @f(ptr %p) {' 'store volatile i32 1, ptr %p' 'call void %p()' 'ret void' '}' >in.ll
  run -0 amdgpu-reduce in.ll -j1 -o out.ll -- ./lucky-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
  [[ -e lucky ]]
  lacks "$(<out.ll)" store
}
