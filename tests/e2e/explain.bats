#!/usr/bin/env bats
# --explain, and the cause of a failure: each statement is the outcome of a run.
# shellcheck disable=SC2016

load common

HSA=-mtriple=amdgcn-amd-amdhsa

# explain FILE ARGUMENT...: leaves the result in out.ll, its facts in facts.json, and $output.
explain() {
  run -0 amdgpu-reduce "$1" --explain -o out.ll --json facts.json "${@:2}"
}

cause_is() {
  jq -e --arg cause "$1" '.failure.cause == $cause' facts.json
}

has_cure() {
  jq -e --arg kind "$1" --arg name "$2" 'any(.explanation.cures[]; .kind == $kind and .name == $name)' facts.json
}

# The real llc of each cure's release must write the result's function.
cures_hold() {
  local release flags
  jq -r '.explanation.cures[] | "\(.llvm) \(.command[1:] | join(" "))"' facts.json | grep . >cures
  while read -r release flags; do
    # shellcheck disable=SC2086
    "$(llvm_tool "$release" llc)" $flags out.ll -o out.s
    grep -q '^\.Lfunc_end' out.s
  done <cures
}

write_dot_product() {
  cat >in.ll <<'END'
define float @weigh(<2 x half> %sample, <2 x half> %weights) {
  %sum = call float @llvm.amdgcn.fdot2(<2 x half> %sample, <2 x half> %weights, float 1.0, i1 true)
  ret float %sum
}
declare float @llvm.amdgcn.fdot2(<2 x half>, <2 x half>, float, i1)
END
}

@test "what a GPU lacks is the program's error, with the node, the feature and the GPUs that have it" {
  needs_llvm 22
  write_dot_product
  explain in.ll --llvm 22 -mcpu=gfx900
  cause_is program
  jq -e '.explanation.instruction | test("^t1: f32 = AMDGPUISD::FDOT2 # D:1 .*\n  t[0-9]: v2f16")' facts.json
  has_cure feature -mattr=+dot10-insts
  has_cure gpu gfx906
  has "$output" "Compiles for: gfx906, gfx908, gfx90a"
  # llc deletes a function that has this feature on gfx900.
  run ! has_cure feature -mattr=+dot5-insts
  cures_hold
  # Without --explain, fewer experiments give the same cause.
  amdgpu-reduce in.ll --llvm 22 -mcpu=gfx900 -q -o out.ll --json facts.json
  jq -e '.failure.cause == "program" and .explanation == null' facts.json
}

@test "GlobalISel: the instruction with its banks, the pass that made it, and the feature that breaks it" {
  needs_llvm 22
  explain "$DATA/cures/concat-bytes.ll" --llvm 22 -mcpu=gfx1100 -global-isel -O0 --report bug
  cause_is compiler
  jq -e '.explanation | .made_by == "legalizer" and (.instruction | test("G_MERGE_VALUES %[0-9]+:vgpr\\(s16\\)"))' facts.json
  has_cure feature -mattr=-real-true16
  has_cure selector SelectionDAG
  cures_hold
  jq -e '.title | endswith(" made by legalizer with real-true16")' bug/result.json
  sed '/^## /,$d' bug/report.md | grep -F 'Made by: legalizer'
}

@test "SelectionDAG: the IR pass that has made what cannot be selected" {
  needs_llvm 19
  cat >in.ll <<'END'
define void @patch(ptr addrspace(4) %table, i32 %entry) {
  %flat = addrspacecast ptr addrspace(4) %table to ptr
  store i32 %entry, ptr %flat
  ret void
}
END
  explain in.ll --llvm 19 -mcpu=gfx900 --passes names
  jq -e '.explanation | (.instruction | test("store.*addrspace 4")) and (.made_by | test("(?i)infer.address.spaces"))' facts.json
  explain "$CRASH" --llvm 19
  jq -e '.explanation.made_by == null' facts.json
  has "$output" "Ruled out: the failure stays the same without llc's passes over IR"
}

@test "the program is not blamed for what the other selector or a later release compiles" {
  needs_llvm 19 22
  cat >in.ll <<'END'
define i64 @lanes_below(i32 %key, i32 %bound) {
  %lanes = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %key, i32 %bound, i32 36)
  ret i64 %lanes
}
declare i64 @llvm.amdgcn.icmp.i64.i32(i32, i32, i32)
END
  explain in.ll --llvm 22 -mcpu=gfx1030 -global-isel
  cause_is compiler
  has "$output" "It compiles for the same GPU with SelectionDAG."
  explain "$DATA/cures/lds-overcount.ll" --llvm 19 -mcpu=gfx90a
  cause_is compiler
  has "$output" "It compiles for the same GPU with LLVM 22"
}

@test "a cure that only deletes the result's dead code does not blame the compiler" {
  needs_llvm 22
  write_dot_product
  explain in.ll --llvm 22 -mcpu=gfx900 -global-isel -O0
  cause_is program
  lacks "$output" "Compiles with:"
}

@test "IR that a later verifier refuses is the program's error" {
  needs_llvm 19 22
  cat >in.ll <<'END'
define void @leak(ptr addrspace(3) %box) {
  %cell = alloca i32
  store ptr %cell, ptr addrspace(3) %box
  ret void
}
END
  explain in.ll --llvm 19 -mcpu=gfx900
  cause_is program
  has "$output" "The verifier of LLVM 22"
}

@test "a limit gets its numbers, and the level at which the input fits" {
  needs_llvm 22
  cat >in.ll <<'END'
define amdgpu_kernel void @stages(i8 %seed) {
  %first = alloca [90000 x i8], addrspace(5)
  %second = alloca [90000 x i8], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %first)
  store volatile i8 %seed, ptr addrspace(5) %first
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %first)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %second)
  store volatile i8 0, ptr addrspace(5) %second
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %second)
  ret void
}
END
  explain in.ll --llvm 22 -mcpu=gfx900 -O0
  cause_is program
  has "$output" "The input needs: 1800"
  has "$output" "and the limit is 131056."
  has_cure level -O2
  cures_hold
}

@test "a diagnostic is not called a crash, and earns no advice that was not tested" {
  needs_llvm 22
  cat >in.ll <<'END'
define void @guarded() sspreq {
  %text = alloca [16 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %text
  ret void
}
END
  explain in.ll --llvm 22 -mcpu=gfx900 -O0
  has "$output" "This is a gap in the compiler."
  lacks "$output" "long double"
  lacks "$output" "Made by"
}

@test "a function that llc deletes does not count as compiled" {
  needs_llvm 22
  amdgpu-reduce check --matrix "$CRASH" --llvm 22 -mcpu=gfx1030 -mattr=+dot2-insts --json facts.json
  jq -e '[.matrix.cells[] | select(.gpu == "gfx900" and (.llvm | startswith("22"))) | .outcome] | unique == ["no-code"]' facts.json
}

@test "--explain is refused where there is no failure to explain" {
  run -2 amdgpu-reduce "$CRASH" --explain --output-regex v_add
  has "$output" "are about failures"
}

@test "an input with lines gets its place and its cause, as a path that opens from here" {
  mkdir -p project/source project/build
  touch project/source/turn.py
  cat >in.ll <<END
define double @turn(double %angle) !dbg !2 {
  %sine = call double @llvm.sin.f64(double %angle), !dbg !4
  ret double %sine, !dbg !5
}
declare double @llvm.sin.f64(double)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!6}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "source/turn.py", directory: "$PWD/project")
!2 = distinct !DISubprogram(name: "turn", file: !1, line: 3, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!3 = !DISubroutineType(types: !{})
!4 = !DILocation(line: 8, column: 2, scope: !2)
!5 = !DILocation(line: 9, column: 2, scope: !2)
!6 = !{i32 2, !"Debug Info Version", i32 3}
END
  run -0 amdgpu-reduce in.ll -mcpu=gfx900 -o out.ll
  has "$output" "In the source: $PWD/project/source/turn.py:8, in turn"
  has "$output" "This is a bug in the compiler."
  # Optimized code may have the line of other code, and code without a line has only its function's.
  sed -i 's/DISPFlagDefinition/& | DISPFlagOptimized/' in.ll
  run -0 amdgpu-reduce in.ll -mcpu=gfx900 -o out.ll
  has "$output" "turn.py:8 or near it, in turn"
  sed -i 's/!DILocation(line: [89]/!DILocation(line: 0/' in.ll
  run -0 amdgpu-reduce in.ll -mcpu=gfx900 -o out.ll
  has "$output" "turn.py:3 or near it, in turn"
}

@test "broken IR is known where the verifier's last line does not end, and a title names the culprit" {
  needs_llvm 22
  cat >in.ll <<'END'
define <2 x half> @table() {
  %roots = call <2 x half> @_Z4sqrtDv2_Dh(<2 x half> <half 2.0, half 0.0>)
  ret <2 x half> %roots
}
declare <2 x half> @_Z4sqrtDv2_Dh(<2 x half>)
END
  amdgpu-reduce in.ll --llvm 22 -q -o out.ll --report bug -- opt $HSA -mcpu=gfx900 -passes=amdgpu-simplifylib
  jq -e '.failure.kind == "ir-verifier" and (.title | test("(?i)simplifylib.* breaks the IR: "))' bug/result.json
  # A mangled name spells its types, so no variant may change them.
  jq -e 'all(.neighbours[]; .module | contains("<2 x half> @_Z4sqrtDv2_Dh"))' bug/result.json
}

@test "--worse reads the expressions of a kernel with calls, and counts no AGPR as a VGPR" {
  needs_llvm 19 22
  cat >in.ll <<'END'
define amdgpu_kernel void @n(ptr %callback) {
  call void %callback()
  call void asm sideeffect "", "~{v129},~{a39}"()
  ret void
}
END
  flags=(--llvm 22 --good 19 -mcpu=gfx90a -o out.ll)
  run -1 amdgpu-reduce in.ll --worse vgprs "${flags[@]}"
  has "$output" "130 VGPRs, against 130"
  run -1 amdgpu-reduce in.ll --worse occupancy "${flags[@]}"
  has "$output" "2 waves per SIMD, against 2"
  # YAML takes the kernel's name for a boolean, unless it has a tag.
  run -1 amdgpu-reduce in.ll --worse spills "${flags[@]}"
  has "$output" "0 spills, against 0"
}

@test "a variant with another type keeps the misalignment that the failure needs" {
  needs_llvm 22
  cat >in.ll <<'END'
define i32 @f(ptr %p) {
  %a = load atomic i32, ptr %p monotonic, align 2
  ret i32 %a
}
END
  amdgpu-reduce in.ll --llvm 22 -mcpu=gfx900 -q -o out.ll --report bug
  jq -e '[.neighbours[] | select(.property == "type") | {(.to): .outcome}] | add |
    .i16 == "compiles" and .i64 == "same"' bug/result.json
}

@test "a crash that comes and goes is said to, as any cure may be chance" {
  needs_llvm 22
  # This llc always crashes on the input, and in four of five runs on the result, which has @func.
  cat >moody-llc <<END
#!/bin/bash
[[ \$1 == --version ]] && exec $(llvm_tool 22 llc) --version
module=\$(cat)
[[ \$module == *'call void'* ]] || exit 0
[[ \$module == *@func* ]] || kill -SEGV \$\$
echo >>"$PWD/calls"
((\$(wc -l <"$PWD/calls") % 5)) && kill -SEGV \$\$
exit 0
END
  chmod +x moody-llc
  printf 'define void @f(ptr %%p) {\n  call void %%p()\n  ret void\n}\n' >in.ll
  explain in.ll -j1 --passes names -- ./moody-llc "$HSA" -mcpu=gfx900
  has "$output" "The failure comes and goes, so whatever compiles the module may do so by chance."
}

@test "the verdict speaks of the input where another release compiles only the result" {
  needs_llvm 16 22
  cat >in.ll <<'END'
define amdgpu_kernel void @k(i32 %i) {
  %buffer = alloca [50000 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %buffer, i32 %i
  store volatile i32 1, ptr addrspace(5) %at
  ret void
}
END
  explain in.ll --llvm 22 "$HSA" -mcpu=gfx90a
  has "$output" "Only the result, and not the input, compiles with: LLVM"
  has "$output" "no other release that was tried compiles the input for gfx90a."
}

@test "a diagnostic on a calling convention is no bug merely because one selector lacks the check" {
  needs_llvm 22
  printf 'define amdgpu_ps void @f() {\n  ret void\n}\n' >in.ll
  run -0 amdgpu-reduce check in.ll --llvm 22 "$HSA" -mcpu=gfx900 --json facts.json
  has "$output" "unsupported non-compute shaders with HSA"
  cause_is unknown
}
