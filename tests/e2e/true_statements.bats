#!/usr/bin/env bats
# What the tool says must be so, whoever compiles and however a run ends.
# shellcheck disable=SC2016

load common

ADD=$'define i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}'

script() {
  printf '#!/bin/bash\n%s\n' "$2" >"$1" && chmod +x "$1"
}

id_of() {
  amdgpu-reduce check -q --json - "$@" | jq -er .failure.id | grep .
}

@test "an id does not depend on who compiles, on --match, or on shortcuts" {
  needs_llvm 19
  cat >dpp.ll <<'EOF'
define i32 @f(i32 %a) {
  %v = call i32 @llvm.amdgcn.update.dpp.i32(i32 %a, i32 %a, i32 322, i32 15, i32 15, i1 false)
  ret i32 %v
}
EOF
  {
    id_of dpp.ll --llvm 19 -mcpu=gfx1030
    id_of dpp.ll --llvm 19 -mcpu=gfx1030 --match Illegal
    id_of dpp.ll --llvm 19 -mcpu=gfx1030 --no-shortcuts
    id_of dpp.ll -- "$(llvm_tool 19 llc)" -mcpu=gfx1030
  } >ids
  [[ $(sort ids | uniq -c) =~ ^\ *4\ [0-9a-f]{12}$ ]]
}

@test "where a pass has broken the IR, the failure is the verifier's, as in llc" {
  needs_llvm 22
  cat >printf.ll <<'EOF'
declare i32 @printf(ptr addrspace(4), ...)
define i32 @f(i32 %n) {
  %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) null, i32 %n)
  ret i32 %r
}
EOF
  [[ $(id_of printf.ll --llvm 22 -mcpu=gfx900) == "$(id_of printf.ll -- "$(llvm_tool 22 llc)" -mcpu=gfx900)" ]]
  # Here the verifier itself crashes. Unlike check, a reduction starts from the engine's word.
  for level in -O0 -O2; do
    run -0 amdgpu-reduce printf.ll --llvm 22 -o result.ll -- -mtriple=amdgcn -mcpu=gfx900 $level
    has "$output" "Failure: segfault in Module Verifier"
  done
}

@test "a broken declaration does not hide a crash that comes before llc verifies it" {
  needs_llvm 22
  # As an ordinary function, this one crashes llc.
  cat >in.ll <<'EOF'
define amdgpu_ps void @f(ptr addrspace(7) %p) {
  call void @llvm.unknown(ptr addrspace(7) %p)
  ret void
}
declare void @llvm.unknown(ptr addrspace(7) captures(none))
EOF
  flags=(-mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 -filetype=obj)
  run -0 amdgpu-reduce -v in.ll --llvm 22 -o result.ll -- "${flags[@]}"
  lacks "$output" "did not confirm"
  llc_prints 22 result.ll 'Broken module' "${flags[@]}"
}

@test "check takes the real llc's word over the engine's" {
  needs_llvm 19
  mkdir bin
  private_tool .
  awk -F'\t' -v OFS='\t' -v bin="$PWD/bin" '$1 ~ /^19/ { $4 = bin; print }' "$BUILD_DIR/engines/index" >engines/index
  script bin/llc 'cat >/dev/null'
  run -1 ./amdgpu-reduce check "$CRASH"
  has "$output" compiles
}

@test "users' names are no part of an id; an address space is" {
  needs_llvm 16 22
  for name in one other; do
    printf 'declare void @g()\ndefine void @f() {\n  call void @g() [ "%s"(i32 1) ]\n  ret void\n}\n' $name >bundle.ll
    id_of bundle.ll --llvm 22 -mcpu=gfx900 >>bundles
    printf 'define void @f() gc "%s" {\n  ret void\n}\n' $name >gc.ll
    id_of gc.ll --llvm 22 -mcpu=gfx900 >>collectors
    printf '@llvm.%s = appending global [1 x i32] [i32 1]\n' $name >table.ll
    id_of table.ll --llvm 22 -mcpu=gfx900 >>tables
  done
  [[ $(sort -u bundles collectors tables | wc -l) == 3 ]]
  for space in 3 5; do
    sed "s/N/$space/g" >copy.ll <<'EOF'
define void @f(ptr addrspace(N) %p) optsize {
  call void @llvm.memset.pN.i32(ptr addrspace(N) %p, i8 0, i32 900, i1 false)
  ret void
}
declare void @llvm.memset.pN.i32(ptr addrspace(N), i8, i32, i1)
EOF
    id_of copy.ll --llvm 16 -mcpu=gfx90a >>spaces
  done
  [[ $(sort -u spaces | wc -l) == 2 ]]
}

@test "flags that LLVM refuses for any module are status 2; a module's own request is a failure" {
  needs_llvm 22
  echo "$ADD" >add.ll
  for flags in -regalloc=greedy -amdhsa-code-object-version=9 '-O0 -vgpr-regalloc=greedy -sgpr-regalloc=basic -stop-after=misched'; do
    read -ra words <<<"$flags"
    run -2 amdgpu-reduce check add.ll -- llc-22 -mcpu=gfx900 "${words[@]}"
    run -2 amdgpu-reduce check add.ll -- "$(llvm_tool 22 llc)" -mcpu=gfx900 "${words[@]}"
  done
  printf '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 900}\n' >>add.ll
  run -0 amdgpu-reduce check add.ll -- llc-22 -mcpu=gfx900
}

@test "IR that an old opt breaks is a failure" {
  needs_llvm 14 16
  echo "$ADD" >add.ll
  for release in 14 16; do
    run -0 amdgpu-reduce check add.ll -- "$(llvm_tool $release opt)" -passes=forceattrs -force-attribute=f:optnone
    has "$output" ir-verifier
  done
}

@test "a wrapper that hides the signal leaves the failure what it is" {
  needs_llvm 22
  load_case segv-branch-relaxation-permlane64-cdna
  script llc "$(llvm_tool 22 llc) \"\$@\" || exit 1"
  # shellcheck disable=SC2154
  id=$(id_of "$case_file" -- ./llc "${case_flags[@]}")
  [[ $id == "$(id_of "$case_file" --llvm 22 -- "${case_flags[@]}")" ]]
}

@test "a result on which the compiler does not end is not taken, unless that is so for the input" {
  printf 'define void @f(i32 %%x, i32* %%p) {\n  %%d = udiv i32 7, %%x\n  store volatile i32 %%d, i32* %%p\n  ret void\n}\n' >in.ll
  script llc '[[ $1 == --version ]] && exit
    module=$(cat); [[ $module == *volatile* ]] || exit 0
    echo "error: it is volatile" >&2
    [[ $module == *udiv* && ! -e always ]] || exec sleep 100
    exit 1'
  amdgpu-reduce -q in.ll --timeout 0.5 --passes cuts -o out.ll -- ./llc -mcpu=gfx900
  grep udiv out.ll
  touch always
  run -0 amdgpu-reduce in.ll --timeout 0.5 --passes cuts -o out.ll --json out.json -- ./llc -mcpu=gfx900
  has "$output" "does not end"
  jq -e '.confirmed == false' out.json
}

@test "a release that takes an unknown intrinsic for a call is not said to compile the module" {
  needs_llvm 16 22
  load_case segv-branch-relaxation-permlane64-cdna
  run -0 amdgpu-reduce check --matrix "$case_file" --json out.json -- "${case_flags[@]}"
  has "$output" "LLVM 16 refuses the module: it does not know llvm.amdgcn.permlane64"
  jq -e '[.matrix.cells[] | select(.llvm | startswith("16")).outcome] | unique == ["unreadable"]' out.json
  run -1 amdgpu-reduce check "$case_file" --llvm 16 -mcpu=gfx900
  has "$output" "does not know llvm.amdgcn.permlane64"
}

@test "a GPU that nobody chose earns a note" {
  sed '/^; RUN/d' "$CRASH" >bare.ll
  run -0 amdgpu-reduce check bare.ll
  has "$output" "no GPU is named"
  run -0 amdgpu-reduce check bare.ll -mcpu=gfx900
  lacks "$output" "no GPU is named"
}

@test "--anonymize lists every kind of name that has to stay" {
  needs_llvm 19
  cat >names.ll <<'EOF'
%struct.Payroll = type { i32, float }
$comdat_salary = comdat any
@llvm.bonus = appending global [1 x i32] [i32 1]
declare void @llvm.pension()
define void @f(ptr %p) "amdgpu.wages" comdat($comdat_salary) {
  %v = load %struct.Payroll, ptr %p, !llvm.overtime !0
  call void @llvm.pension()
  ret void
}
!0 = !{}
EOF
  for word in Payroll salary bonus pension wages overtime; do
    run -0 amdgpu-reduce names.ll --llvm 19 --anonymize --test grep --test-arg -q --test-arg $word -o out.ll
    has "$output" $word
  done
}

@test "--anonymize leaves no name in the JSON, however the run ends" {
  needs_llvm 19
  printf 'define float @payroll(<4 x float> %%v) {\n  %%r = call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %%v)\n  ret float %%r\n}\n' >in.ll
  flags=(-mcpu=gfx942 -global-isel)
  # It answers for the input and its reprint, and never for an edit.
  script llc "[[ \$1 == --version ]] || { echo >>calls; ((\$(wc -l <calls) <= 2)) || exec sleep 60; }; exec $(llvm_tool 19 llc) \"\$@\""
  run -1 amdgpu-reduce in.ll --anonymize --time-limit 3 -o out.ll --json cut.json -- ./llc "${flags[@]}"
  run -1 amdgpu-reduce in.ll --llvm 19 --anonymize --oracle segfault -o out.ll --json other.json "${flags[@]}"
  jq -e .failure.id cut.json other.json
  lacks "$(cat cut.json other.json)" payroll
}

@test "triage looks again when a wrapper calls another compiler, or a library has changed" {
  needs_llvm 19
  echo "$ADD" >add.ll
  echo 'int fails(void); int main(int count, char **words) { return count > 2 && fails(); }' >main.c
  build_library() {
    printf '#include <stdio.h>\nint fails(void) { char all[999] = ""; fread(all, 1, 998, stdin); return %s; }\n' "$1" >library.c
    cc -w -shared -fPIC library.c -o libback.so
  }
  build_library '__builtin_strstr(all, "add") && fputs("LLVM ERROR: no add\n", stderr)'
  cc main.c -L. -lback -Wl,-rpath,"$PWD" -o real
  script llc "exec $PWD/real \"\$@\""
  run -0 amdgpu-reduce triage add.ll -- ./llc -mtriple=r600--
  has "$output" "1 distinct failure"
  run -0 amdgpu-reduce triage add.ll -- ./llc -mtriple=r600--
  has "$output" "examined 0"
  build_library 0
  run -0 amdgpu-reduce triage add.ll -- ./llc -mtriple=r600--
  has "$output" "0 distinct failures"
}

@test "a message or a string is never a directive of lit" {
  printf 'define void @f() {\n  call void asm sideeffect ".error \\22RUN: touch marker XFAIL: *\\22", ""()\n  ret void\n}\n' >in.ll
  amdgpu-reduce -q in.ll -o out.ll -- -mcpu=gfx900 -filetype=obj
  [[ $(grep -cE 'RUN:|XFAIL:' out.ll) == 1 ]]
  amdgpu-reduce -q in.ll -o out.ll --test grep --test-arg -q --test-arg 'touch marker'
  [[ $(sed -n 3p out.ll) == '; END.' ]]
}

@test "a name or a message is never a command of a CI job" {
  printf 'define void @"x\\0A  ::error::one"() {\n  call void asm sideeffect ".error \\22##[error]two ##vso[three]\\22", ""()\n  ret void\n}\n' >'##[in].ll'
  flags=(-- -mcpu=gfx900 -filetype=obj)
  {
    amdgpu-reduce check '##[in].ll' "${flags[@]}"
    amdgpu-reduce check '##[in].ll' --json - "${flags[@]}"
    amdgpu-reduce '##[in].ll' -o - "${flags[@]}"
    amdgpu-reduce triage '##[in].ll' --github --llvm "$(engines | head -n 1)" "${flags[@]}" | tail -c +3
  } >said 2>&1
  grep two said
  run -1 grep -E '^\s*::|##(vso)?\[' said
}

@test "a bitcode result that compiles is not said to fail" {
  echo 'define void @f() { ret void }' >empty.ll
  run -0 amdgpu-reduce empty.ll -mcpu=gfx900 --output-regex s_setpc -o result.bc
  has "$output" "cannot hold its command, which is: llc -mtriple="
  lacks "$output" "fails"
}

@test "the result of standard input is not said to bear the name of the input" {
  run -0 amdgpu-reduce --anonymize - <"$CRASH"
  has "$output" "Safe to share: stdin.reduced.ll."
  lacks "$output" "rename it"
}
