#!/usr/bin/env bats
# Modules as people paste them into reports, and as logs hold them.
# shellcheck disable=SC2016

load common

# calling INTRINSIC: prints a module with that operation on a double. "sin" fails and "fabs" compiles.
calling() {
  cat <<EOF
define double @$1_of(double %x) {
  %y = call double @llvm.$1.f64(double %x)
  ret double %y
}
declare double @llvm.$1.f64(double)
EOF
}

fenced() {
  echo '```llvm' && cat && echo '```'
}

# finds OPERATION FILE FLAG...: `output` gets what the tool has printed.
finds() {
  run -0 amdgpu-reduce check "${@:2}" --json facts.json
  jq -e --arg signature "cannot select: $1 f64" '.failure.signature == $signature' facts.json
}

@test "IR that is indented, in a diff, in a here-document or behind time stamps" {
  { echo 'It fails with `llc -mcpu=gfx90a`:' && echo && calling sin | sed 's/^/    /'; } >indented.md
  { printf '%s\n' '--- a/sine.ll' '+++ b/sine.ll' '@@ -1 +1,6 @@' '-; to do' '+; RUN: llc -mcpu=gfx90a < %s' &&
    calling sin | sed 's/^/+/'; } | fenced >diff.md
  { echo "\$ cat >sine.ll <<'EOF'" && calling sin && echo EOF && echo '$ llc -mcpu=gfx90a sine.ll'; } >session.txt
  { echo 'llc -mcpu=gfx90a sine.ll' && calling sin; } |
    awk '{ printf "2026-03-04T05:06:%02d.%07dZ %s\n", NR, NR * 7919, $0 }' >job.log
  for file in indented.md diff.md session.txt job.log; do
    finds fsin $file
    has "$output" "$(target_flags gfx90a | sed 's/.* //')"
  done
}

@test "each block of a report is tried, and the failure that it quotes is the one taken" {
  for number in $(seq 20); do calling fabs | sed "s/fabs_of/f$number/" | fenced; done >late.md
  calling sin | fenced >>late.md
  finds fsin late.md -mcpu=gfx90a
  has "$output" "the file holds 21 modules; this is the one at line 142"

  calling cos >cosine.ll
  run ! "$(newest_tool llc)" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a cosine.ll
  quoted=$(grep -m 1 'LLVM ERROR' <<<"$output")
  { { calling sin && calling cos; } | fenced && echo "$quoted" | fenced; } >both.md
  finds fcos both.md -mcpu=gfx90a
  { calling sin | fenced && echo "$quoted" | fenced; } >other.md
  finds fsin other.md -mcpu=gfx90a
  has "$output" "the failure that the report quotes (cannot select: fcos f64) does not show here"
}

@test "a function that has lost its metadata is read, with a note" {
  calling sin | sed '2s/$/, !dbg !17, !fpmath !4/' | fenced >cut.md
  finds fsin cut.md -mcpu=gfx90a
  has "$output" "all its metadata was dropped"
}

@test "a command in a comment keeps its flags, and clang's command gives the GPU" {
  { echo '; llc -mcpu=gfx90a -O1 -amdgpu-scalarize-global-loads=false' && calling sin; } >comment.ll
  finds fsin comment.ll
  has "$output" "-O1 -amdgpu-scalarize-global-loads=false"
  { echo "; Made with:" && echo "; opt -S -passes=instcombine" && calling sin; } >made.ll
  finds fsin made.ll
  { echo 'hipcc --offload-arch=gfx1030 -O1 -c app.hip' | fenced && calling sin | fenced; } >clang.md
  finds fsin clang.md
  has "$output" "$(target_flags gfx1030 | sed 's/.* //')"
}

@test "the default triple does not supply the failure of a shader" {
  calling sin | sed 's/define/define amdgpu_ps/' >shader.ll
  finds fsin shader.ll -mcpu=gfx1030
  has "$output" "it is compiled for PAL"
}

@test "IR that has been through llc's passes is called so" {
  calling sin >fresh.ll
  finds fsin fresh.ll -mcpu=gfx90a
  lacks "$output" "already been through"
  run ! "$(newest_tool llc)" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a "$CRASH" -o /dev/null \
    -print-after=amdgpu-annotate-uniform -print-module-scope
  echo "$output" >late.log
  run -0 amdgpu-reduce check late.log -mcpu=gfx90a
  has "$output" "the IR has already been through some of llc's passes"
}

@test "inline assembly that llc has not checked is named" {
  needs_llvm 19
  printf '%s\n' 'define void @f() {' '  call void asm sideeffect "v_no_such_instruction", ""()' '  ret void' '}' >asm.ll
  run -1 amdgpu-reduce check asm.ll --llvm 19 -mcpu=gfx90a
  has "$output" "only under -filetype=obj"
  amdgpu-reduce check asm.ll --llvm 19 -mcpu=gfx90a -- -filetype=obj
}

@test "MIR with a tab after a key, and blanks round the colon of a register's class" {
  printf '%s\n' '---' 'name: spaced' $'tracksRegLiveness:\ttrue' 'body: |' '  bb.0:' \
    '    %0 : vgpr_32 = V_MOV_B32_e32 1, implicit $exec' '    %1 : vgpr_32 = V_MOV_B32_e32 2, implicit $exec' \
    '    S_ENDPGM 0, implicit %0, implicit %1' '...' >spaced.mir
  amdgpu-reduce -q spaced.mir -mcpu=gfx900 --test grep --test-arg -q --test-arg 'V_MOV_B32_e32 2' -o out.mir
  grep -x 'tracksRegLiveness: true' out.mir
  [[ $(grep -c " = V_MOV" out.mir) == 1 ]]
}

@test "the pass branch-folder is not taken for a flag that names a folder" {
  printf '%s\n' '# RUN: llc -mcpu=gfx900 -run-pass=branch-folder -o - %s' '---' 'name: f' 'body: |' '  bb.0:' \
    '    S_ENDPGM 0' '...' >folded.mir
  run -1 amdgpu-reduce check folded.mir
  has "$output" "compiles"
  lacks "$output" "dropped"
}

@test "a command in a sentence or behind any prompt goes on after a path or a flag's value" {
  for line in '(base) me@box:~/work$ llc ./sine.ll -o /dev/null -mcpu=gfx90a -O1' \
    'bash-5.1$ llc < /tmp/sine.ll -mcpu=gfx90a -O1 2>&1 | less -R' \
    'It fails with llc -mcpu gfx90a -filetype obj -O1 ./sine.ll, -O3 being fine.'; do
    { echo "$line" && calling sin | fenced; } >report.md
    finds fsin report.md
    has "$output" "$(target_flags gfx90a | sed 's/.* //')"
    [[ ${lines[0]} == *" -O1" ]]
  done
}

@test "a stack dump of clang or lld in a log gives the flags of its back end" {
  for program in 'clang -cc1 -triple amdgcn-amd-amdhsa -target-cpu gfx90a -O3 -mllvm -amdgpu-early-ifcvt a.hip' \
    'ld.lld -m elf64_amdgpu -plugin-opt=mcpu=gfx90a -plugin-opt=O3 -mllvm -amdgpu-early-ifcvt a.o'; do
    { calling sin && printf '0.\tProgram arguments: /opt/bin/%s\n' "$program"; } | fenced >dump.md
    finds fsin dump.md
    # A dump that names its triple keeps that spelling of the GPU on trunk too.
    [[ $output =~ -mcpu=gfx90a|amdgpu9\.0a ]]
    has "$output" " -O3"
    has "$output" " -amdgpu-early-ifcvt"
  done
}

@test "the name of a language model in a log is no release of opt" {
  { echo 'Loading facebook/opt-13b and facebook/opt-6.7b' && calling sin; } >serve.log
  finds fsin serve.log -mcpu=gfx90a
  lacks "$output" "the input names LLVM"
}

@test "pasted flags may start with the name of a MIR file" {
  printf '%s\n' '---' 'name: f' 'body: |' '  bb.0:' '    S_ENDPGM 0' '...' >end.mir
  run -1 amdgpu-reduce check end.mir -- end.mir -mcpu=gfx900 -run-pass=none
  has "$output" "compiles"
}

@test "the -mllvm flags of clang or hipcc in a report reach llc, unless they are unsafe" {
  { echo 'It fails with hipcc --offload-arch=gfx90a -O1 -c app.hip -mllvm -amdgpu-early-ifcvt -mllvm -load=evil.so' \
    '-Xclang -mllvm -Xclang -amdgpu-dpp-combine=0 -Xarch_host -mllvm=-host-only -mllvm=-amdgpu-sdwa-peephole=0.' &&
    calling sin | fenced; } >report.md
  finds fsin report.md
  has "$output" "-O1 -amdgpu-early-ifcvt -amdgpu-dpp-combine=0 -amdgpu-sdwa-peephole=0"$'\n'
  has "$output" "dropped -load=evil.so"
  sed -i s/early-ifcvt/only-in-rocm/ report.md
  finds fsin report.md
}
