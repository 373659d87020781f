#!/usr/bin/env bats
# A reduction must not slip to another bug, nor manufacture the message out of valid code.
# shellcheck disable=SC2154 # load_case sets the case_ variables

load common

# bats test_tags=threads
@test "it stays with the first of two failures that differ only in their operation" {
  cat >both.ll <<'EOF'
define void @f(double %x, double addrspace(1)* %p) {
  %a = fmul double %x, %x
  %b = call double @llvm.sin.f64(double %a)
  store volatile double %b, double addrspace(1)* %p
  ret void
}
define double @g(double %x) {
  %c = call double @llvm.cos.f64(double %x)
  ret double %c
}
declare double @llvm.sin.f64(double)
declare double @llvm.cos.f64(double)
EOF
  run -0 amdgpu-reduce -q both.ll --passes functions -o -
  has "$output" "call double @llvm.sin"
  run -0 amdgpu-reduce -q both.ll --passes functions --loose -o -
  has "$output" "call double @llvm.cos"
  lacks "$output" "@f("
}

# bats test_tags=threads
@test "under a weak signature, opcodes and element types stay; --loose lifts that" {
  needs_llvm 19
  load_case libcall-fp128-multiply
  run -0 amdgpu-reduce "$case_file" --llvm 19 -o - -v
  has "$output" "the message names no operation"
  has "$output" "fmul fp128"
  run -0 amdgpu-reduce "$case_file" --llvm 19 --loose --match "unsupported libcall" -o -
  has "$output" "fadd fp128"
}

@test "for an illegal copy, what was uniform stays uniform" {
  needs_llvm 19
  cat >mixed.ll <<'EOF'
define amdgpu_ps { i32, i32 } @f(i32 inreg %uniform, i32 %divergent) {
  %one = insertvalue { i32, i32 } undef, i32 %uniform, 0
  %two = insertvalue { i32, i32 } %one, i32 %divergent, 1
  ret { i32, i32 } %two
}
EOF
  flags=(--llvm 19 -q -o - -- -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030)
  run -0 amdgpu-reduce mixed.ll --skip-passes names "${flags[@]}"
  has "$output" "ret i32 %divergent"
  run -0 amdgpu-reduce mixed.ll --passes attributes,equal-arguments "${flags[@]}"
  has "$output" "i32 inreg %uniform"
  run -0 amdgpu-reduce mixed.ll --passes attributes --loose --match illegal "${flags[@]}"
  lacks "$output" inreg
}

@test "for an unselectable intrinsic, a kernel becomes a function whose arguments stay uniform" {
  needs_llvm 22
  cat >kernel.ll <<'END'
define amdgpu_kernel void @f(i16 %in, ptr addrspace(1) %out) {
  %all = call i16 @llvm.amdgcn.wave.reduce.or.i16(i16 %in, i32 1)
  store i16 %all, ptr addrspace(1) %out
  ret void
}
END
  run -0 amdgpu-reduce -q kernel.ll --llvm 22 -mcpu=gfx1010 -o -
  has "$output" "define i16 @func(i16 inreg %val)"
}

@test "for an unselectable intrinsic, only features that the GPU implies may go" {
  needs_llvm 22
  cat >features.ll <<'EOF'
define void @f() "target-features"="+dpp,+mai-insts,+dot7-insts,+nsa-encoding" {
  call void @llvm.amdgcn.buffer.wbinvl1()
  ret void
}
EOF
  run -0 amdgpu-reduce -q features.ll --llvm 22 -mcpu=gfx942 -o -
  has "$output" '"target-features"="+nsa-encoding"'
  run -0 amdgpu-reduce -q features.ll --llvm 22 -mcpu=gfx942 --loose -o -
  lacks "$output" target-features
}

@test "for exhausted registers, the kernel and its occupancy stay" {
  needs_llvm 19
  load_case regalloc-mfma-out-of-registers-o0
  run -0 amdgpu-reduce -q "$case_file" --llvm 19 -o -
  has "$output" amdgpu_kernel
  has "$output" '"amdgpu-flat-work-group-size"="256,256" "amdgpu-waves-per-eu"="8,8"'
}

@test "the GPU is never dropped, though the failure would survive that" {
  sed '/^; RUN/d; s/^attributes #0 = {/& "target-cpu"="gfx1030"/' "$CRASH" >own.ll
  run -0 amdgpu-reduce -q own.ll -o -
  has "$output" '"target-cpu"="gfx1030"'
}

@test "a string that a target intrinsic reads stays as it is" {
  cat >register.ll <<'EOF'
define i32 @f() {
  %r = call i32 @llvm.read_register.i32(metadata !0)
  ret i32 %r
}
declare i32 @llvm.read_register.i32(metadata)
!0 = !{!"flat_scratch_lo"}
EOF
  amdgpu-reduce -q register.ll -o result.ll -mtriple=amdgcn -mcpu=tahiti
  grep -q '!{!"flat_scratch_lo"}' result.ll
}

@test "a limit on LDS starts from the variables, and needs few tests" {
  needs_llvm 22
  load_case error-lds-limit-four-arrays
  amdgpu-reduce -q -j1 "$case_file" --llvm 22 -o result.ll --json facts.json -- "${case_flags[@]}"
  jq -e '.passes[] | select(.name == "suspects") | .removed > 70' facts.json
}
