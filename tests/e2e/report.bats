#!/usr/bin/env bats
# --report: the folder that goes with a bug report.
# shellcheck disable=SC2154

load common
load report

report_case() {
  load_case "$1"
  needs_llvm "$case_llvm"
  amdgpu-reduce -q "$case_file" --llvm "$case_llvm" --report bug "${@:2}" -- "${case_flags[@]}"
}

# check_every_neighbour PERL_REGEX: the pattern is the kind of failure.
check_every_neighbour() {
  local index count flags
  count=$(jq '.neighbours | length' bug/result.json)
  ((count >= 4))
  mapfile -t flags < <(jq -r '.shortest_command[1:][]' bug/result.json)
  for ((index = 0; index < count; index++)); do
    jq -r ".neighbours[$index] | \"; \" + .outcome, .module" bug/result.json >neighbour.ll
    outcome_is "$(sed -n '1s/; //p' neighbour.ll)" "$(llvm_tool "$case_llvm" llc)" neighbour.ll "$1" \
      "${flags[@]}"
  done
}

# bats test_tags=threads
@test "the command is the shortest, and the result still fails under the user's own" {
  local flags=(-O3 -mcpu=gfx90a '-mattr=+cumode,+dpp' -verify-machineinstrs -filetype=obj)
  run -0 amdgpu-reduce "$CRASH" --report bug --json facts.json -- "${flags[@]}"
  has "$output" bug/report.md
  [[ $(echo bug/*) == "bug/original.ll.gz bug/reduced.ll bug/report.md bug/result.json bug/test.ll" ]]
  [[ $(jq -r .report facts.json) == bug ]]
  line="; RUN: llc $(target_flags gfx90a) < %s"
  grep -qxF "$line" bug/report.md
  grep -qxF "$line" bug/reduced.ll
  grep -qxF "$line | FileCheck %s" bug/test.ll
  lacks "$(cat bug/test.ll)" "target triple"
  llc_prints "$(jq -r .llvm facts.json)" bug/reduced.ll 'Cannot select.*fsin' "${flags[@]}"
  gzip -dc bug/original.ll.gz | cmp - "$CRASH"
  [[ $(head -n 1 bug/report.md) == "# [AMDGPU] Cannot select fsin" ]]
  has "$(cat bug/report.md)" "LLVM version $(jq -r .llvm facts.json)"
  has "$(cat bug/report.md)" "  llvm::SelectionDAGISel::DoInstructionSelection"

  # The link carries the module and the flags.
  grep -oP 'https://godbolt.org/clientstate/\K[A-Za-z0-9=]+(?=\))' bug/report.md | base64 -d >state.json
  has "$(jq -r '.sessions[0].source' state.json)" "call double @llvm.sin.f64"
  [[ $(jq -r '.sessions[0].compilers[-1] | .id + " " + .options' state.json) == \
    "llc-assertions-trunk -mtriple=amdgpu9.0a-amd-amdhsa" ]]

  amdgpu-reduce -q -j1 "$CRASH" --report again -- "${flags[@]}"
  cmp bug/report.md again/report.md
  cmp bug/test.ll again/test.ll
}

@test "a feature that the failure needs stays, and a function's GPU moves to the RUN line" {
  needs_llvm 22
  cat >in.ll <<'END'
define i32 @vote(i1 %yes) #0 {
  %all = call i32 @llvm.amdgcn.ballot.i32(i1 %yes)
  ret i32 %all
}
attributes #0 = { "target-cpu"="gfx1100" "target-features"="+cumode,+wavefrontsize64,+dpp" }
END
  amdgpu-reduce -q in.ll --llvm 22 --report bug -mcpu=gfx900
  has "$(head -n 1 bug/test.ll)" " -mcpu=gfx1100 -mattr=+wavefrontsize64 < %s"
  lacks "$(cat bug/test.ll)" target-
}

@test "test.ll fails under lit with LLVM 19, and passes with 22" {
  needs_llvm 19 22
  write_extending_load in.ll
  amdgpu-reduce -q in.ll --llvm 19 -mcpu=gfx900 -global-isel --report bug
  has "$(cat bug/report.md)" "LLVM $(engines | grep -m 1 '^22') compiles it"
  has "$(cat bug/test.ll)" "= zext i8"
  case_llvm=19 check_every_neighbour 'cannot select'
  run_lit 19 bug/test.ll
  has "$output" "FAIL: report"
  has "$output" G_SEXTLOAD
  run_lit 22 bug/test.ll
  has "$output" "PASS: report"
}

@test "every neighbour is what the real llc does: address spaces" {
  report_case select-flat-load-no-mcpu
  check_every_neighbour 'Cannot select'
  # shellcheck disable=SC2016
  has "$(cat bug/report.md)" '**compiles** with `addrspace(1)`, `addrspace(3)` or `addrspace(5)`'
}

@test "every neighbour is what the real llc does: vector widths" {
  report_case widen-result-buffer-load-v6f16
  check_every_neighbour 'widen the result'
  has "$(cat bug/report.md)" "- vector width"
}

# bats test_tags=threads
@test "a late failure comes as MIR too, and a rerun removes the files that no longer apply" {
  report_case verifier-scheduler-asm-physreg-swap
  has "$(head -n 1 bug/before-pass.mir)" "-run-pass=machine-scheduler"
  mkdir mir && cp bug/before-pass.mir mir
  touch bug/notes.txt
  amdgpu-reduce -q "$CRASH" --anonymize --report bug
  [[ $(echo bug/*) == "bug/notes.txt bug/reduced.ll bug/report.md bug/result.json bug/test.ll" ]]
  run_lit "$case_llvm" mir/before-pass.mir
  has "$output" "Bad machine code: No live segment at use"
}

@test "with --anonymize no name or path is left, not even of the user's own llc" {
  needs_llvm 19
  mkdir "secret tools" secret-inputs
  ln -s "$(llvm_tool 19 llc)" "secret tools/llc"
  write_extending_load plain.ll
  sed 's/level/secret_function/; s/meter/secret_value/g; 1i source_filename = "/secret/a.cl"' \
    plain.ll >secret-inputs/secret.ll
  amdgpu-reduce -q "$PWD/secret-inputs/secret.ll" --anonymize --report "$PWD/bug" -- \
    "$PWD/secret tools/llc" -mcpu=gfx900 -global-isel -filter-print-funcs=secret_function
  [[ -e bug/before-pass.mir && ! -e bug/original.ll.gz ]]
  grep -oP 'clientstate/\K[A-Za-z0-9=]+' bug/report.md | base64 -d >bug/link.json
  run -1 grep -riE "secret|/usr/|/lib/|$BATS_TEST_TMPDIR" bug
}

@test "hostile strings stay text, in Markdown and for lit" {
  needs_llvm 22
  cat >in.ll <<'END'
define void @f() {
  call void asm sideeffect "```` <img src=x> | @all RUN: touch hacked CHECK: END.", ""()
  ret void
}
END
  amdgpu-reduce -q "$PWD/in.ll" --llvm 22 --skip-passes assembly,strings --report bug -- \
    -mcpu=gfx900 -filetype=obj
  has "$(cat bug/report.md)" '<img'
  # Outside the fences, which are longer than any run of backticks inside them.
  # shellcheck disable=SC2016
  lacks "$(sed '/^`````[a-z]/,/^`````$/d' bug/report.md)" '<img'
  [[ $(grep -cE 'RUN:|CHECK:|END\.' bug/test.ll) == 1 ]]
  run -1 grep -rF "$PWD" bug
}

@test "the original of a bitcode input is text, and opt gets one column" {
  needs_llvm 19
  load_case broken-ir-promote-alloca-nibbles
  "$(llvm_tool 19 llvm-as)" "$case_file" -o in.bc
  amdgpu-reduce -q in.bc --llvm 19 --report bug -- opt -mcpu=gfx90a -passes=amdgpu-promote-alloca,dce
  has "$(gzip -dc bug/original.ll.gz)" "define "
  has "$(head -n 1 bug/test.ll)" "; RUN: opt -mtriple="
  grep -qE '^\| LLVM +\| GPU +\| opt +\|$' bug/report.md
  run_lit 19 bug/test.ll
  has "$output" "Invalid bitcast"
}

@test "with --all, each failure has a numbered folder" {
  cat >in.ll <<'END'
define double @sine(double %x) {
  %y = call double @llvm.sin.f64(double %x)
  ret double %y
}
define fp128 @product(fp128 %x) {
  %y = fmul fp128 %x, %x
  ret fp128 %y
}
declare double @llvm.sin.f64(double)
END
  amdgpu-reduce -q in.ll -mcpu=gfx900 --all --report bugs
  [[ $(echo bugs/*) == "bugs/1 bugs/2" ]]
  has "$(cat bugs/1/test.ll)" llvm.sin
  has "$(cat bugs/2/test.ll)" "fmul fp128"
}

@test "a folder that cannot be written, or that holds the input, is refused before any work" {
  touch file
  run -2 amdgpu-reduce "$CRASH" --report file/bug
  has "$output" "cannot create the folder file/bug"
  mkdir bug && cp "$CRASH" bug/test.ll
  run -2 amdgpu-reduce bug/test.ll --report bug
  has "$output" "is the input itself"
  cmp bug/test.ll "$CRASH"
  run -2 amdgpu-reduce "$CRASH" --report new -o new/test.ll
  has "$output" "is a file of the report"
  run -1 amdgpu-reduce "$CRASH" --oracle segfault --report unused
  [[ $(echo ./*) == "./bug ./file" ]]
}

# bats test_tags=threads
@test "SIGINT ends it, with the result saved and no half of a report" {
  write_slow_llc llc -global-isel
  env --default-signal=INT amdgpu-reduce "$CRASH" --report bug -o out.ll -- ./llc -mcpu=gfx900 3>&- &
  eventually test -e hanging
  kill -INT $!
  local ended=0
  wait $! || ended=$?
  ((ended == 130))
  [[ -s out.ll && ! -e bug ]]
}

@test "a function that returns a pointer is tried with uniform arguments too" {
  needs_llvm 22
  cat >in.ll <<'END'
define ptr addrspace(1) @f(ptr addrspace(1) %p) {
  %v = call ptr addrspace(1) @llvm.amdgcn.permlane64.p1(ptr addrspace(1) %p)
  ret ptr addrspace(1) %v
}
END
  amdgpu-reduce -q in.ll --llvm 22 -mcpu=gfx900 --skip-passes types,returns --report bug
  grep '^- uniformity .*compiles' bug/report.md
}

@test "a report says that the release in its first sentence stands in for a front end's own LLVM" {
  needs_llvm 19
  private_tool tool "$(engines | grep -m 1 '^19\.')"
  printf '; %s\n' 'RUN: llc -mtriple=r600-- -mcpu=cayman < %s' 'Collected by amdgpu-reduce' 'Toolchain: zig 0.14' 'Front end: zig' >in.ll
  printf 'declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n' >>in.ll
  tool/amdgpu-reduce -q in.ll --report bug
  [[ $(sed -n 3p bug/report.md) == *"LLVM version 19."*"so the release named above stands in." ]]
}
