#!/usr/bin/env bats
# No work and no file is lost, nothing hangs, and CI is not green after a crash.
# shellcheck disable=SC2016,SC2154

load common
load builds

a_failing_llc() {
  a_clang
  llc="$(llvm_tool "$release" llc) -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -o /dev/null"
  opencl="$clang -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -fno-crash-diagnostics"
  echo 'kernel void wave(global double *p) { *p = __builtin_sin(*p); }' >wave.cl
}

# is_recorded WORDS COMMAND: its crash leaves one record that has the words, and that makes CI red.
is_recorded() {
  rm -rf crashes triage
  run amdgpu-reduce collect -o crashes -- sh -c "$2"
  [[ $status != 0 && $(find crashes -type f | wc -l) == 1 ]]
  grep -q "^; Not captured: .*$1" crashes/*.uncaptured
  run -5 amdgpu-reduce triage crashes --fail-on-unjudged
  jq -e '.inputs[0].status == "not-captured"' triage/summary.json
  run -2 amdgpu-reduce crashes/*
  has "$output" "$1"
}

@test "a crash that leaves no module is recorded, and counts as unjudged" {
  a_failing_llc
  opt=$(llvm_tool "$release" opt)
  is_recorded "from a pipe" "cat '$CRASH' | $opt -passes=trigger-crash-module -o /dev/null"
  is_recorded "could not be watched" "env -i $llc '$CRASH'"
  is_recorded "could not be watched" "env -i $llc '$CRASH' 2>&1"
  echo '#pragma clang __debug crash' >front.cl
  is_recorded "front end" "$opencl -c front.cl"
  cp "$opt" unknown-program
  is_recorded "inside unknown-program" \
    "LD_LIBRARY_PATH=${opt%%/bin/*}/lib ./unknown-program -passes=trigger-crash-module '$CRASH' -o /dev/null 2>/dev/null"
  amdgpu-reduce collect -o logged -- env -i sh -c "$llc '$CRASH'" >log 2>&1 || true
  [[ $(echo logged/*) == *.uncaptured ]]
}

@test "a wrapper that repeats a crash, an old log and a quoted line are no further crashes" {
  a_failing_llc
  run -1 amdgpu-reduce collect -o crashes -- sh -c "$opencl -c wave.cl 2>log; dd status=none if=log of=/dev/stderr; cat log >&2; exit 1"
  [[ $(echo crashes/*) == crashes/????????????????.ll ]]
  run -0 amdgpu-reduce collect -o none -- sh -c 'cat log >&2'
  echo 'constant char text[] = "LLVM ERROR: only a string" broken;' >quoted.cl
  run -1 amdgpu-reduce collect -o none -- sh -c "$opencl -c quoted.cl"
  has "$output" "LLVM ERROR: only"
  [[ -z $(ls none) ]]
}

@test "collect writes each failure as it happens" {
  a_failing_llc
  run -0 timeout 60 amdgpu-reduce collect -o crashes -- \
    sh -c "$opencl -c wave.cl; until ls crashes/*.ll; do sleep 0.05; done"
  [[ -z $(ls -A "$TMPDIR") ]]
}

@test "a crash is reduced although TMPDIR cannot be written, or the message names TMPDIR" {
  a_failing_llc
  needs "ld.lld-$release"
  $opencl -flto -c wave.cl -o wave.bc
  export TMPDIR=$PWD/missing
  amdgpu-reduce -q -- sh -c "$opencl -c wave.cl"
  grep -q fsin reduced.ll
  run -1 amdgpu-reduce -q -- "ld.lld-$release" -shared -plugin-opt=mcpu=gfx90a wave.bc
  has "$output" "cannot create $TMPDIR/"
}

@test "no output takes the place of a file that the command reads or writes" {
  a_failing_llc
  mkdir bug
  for file in reduced.ll bug/test.ll facts.json; do
    echo mine >$file
    echo "cat $file; $opencl -c wave.cl" >build.sh
    run -2 amdgpu-reduce --report bug --json facts.json -- sh build.sh
    has "$output" "the command reads or writes $file"
    [[ $(<$file) == mine ]]
    rm -f $file
  done
  echo "echo made >reduced.ll; $opencl -c wave.cl" >build.sh
  run -2 amdgpu-reduce -- sh build.sh
  [[ $(<reduced.ll) == made ]]
  amdgpu-reduce -q -- sh -c "$opencl -c wave.cl"
  grep -q fsin reduced.ll
}

# night FOLDER SOURCE...: collects the errors of these sources, each compiled in its own folder.
night() {
  run amdgpu-reduce collect -q -o "$1" -- \
    sh -c 'for file; do (cd "${file%/*}" && $0 -c "${file##*/}"); done' "$opencl" "${@:2}"
}

big_kernel() {
  echo "kernel void $1(global int *p) { local int t[30000]; t[p[0]] = p[1]; p[2] = t[p[3]]; }"
}

# bats test_tags=slow
@test "--known: an error of the program is new in another file or another kernel" {
  a_failing_llc
  mkdir a b
  big_kernel first | tee a/k.cl >b/k.cl
  night monday a/k.cl
  amdgpu-reduce triage -q monday -o known
  jq -e '.failures[0].places == ["a/k.cl: first"]' known/summary.json
  sed -i '1i // The lines have moved.' a/k.cl
  night moved a/k.cl
  run -0 amdgpu-reduce triage moved --known known/summary.json
  night other-file a/k.cl b/k.cl
  run -4 amdgpu-reduce triage other-file --known known/summary.json
  jq -e '[.failures[] | select(.new) | .places[]] == ["b/k.cl: first"]' triage/summary.json
  big_kernel second >>a/k.cl
  night other-kernel a/k.cl
  run -4 amdgpu-reduce triage other-kernel -o both --known known/summary.json
  has "$output" "a/k.cl: second"
  run -0 amdgpu-reduce triage monday --known both/summary.json

  # A summary without places covers the inputs that it names.
  jq '.failures[] |= (.id = .signature_id | del(.places))' known/summary.json >old.json
  run -0 amdgpu-reduce triage monday --known old.json
  run -4 amdgpu-reduce triage other-kernel --known old.json
}

# bats test_tags=source
@test "the CI recipes let no failed build pass" {
  run -1 grep continue-on-error "$SOURCE_DIR/examples/ci/github-actions.yml"
  sed -n '/^collect:/,/^$/p' "$SOURCE_DIR/examples/ci/gitlab-ci.yml" >job
  grep -q 'amdgpu-reduce collect' job
  run -1 grep allow_failure job
}

@test "an archive whose back end never ends is read, and the time limit holds" {
  a_clang
  needs "ld.lld-$release"
  printf %s 'kernel void k(void) { __asm volatile(".rept 40000\n.rept 40000\ns_nop 0\n.endr\n.endr"); }' >slow.cl
  "$clang" -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -flto -c slow.cl -o slow.bc
  timeout 1 "ld.lld-$release" -shared -plugin-opt=mcpu=gfx90a slow.bc --reproduce=link.tar || true
  run -0 timeout 60 amdgpu-reduce check link.tar --oracle hang --timeout 1
  run -1 timeout 60 amdgpu-reduce link.tar --time-limit 1
  run -0 timeout 60 amdgpu-reduce link.tar --oracle hang --timeout 0.5 --time-limit 2 -o out.bc
  [[ -s out.bc ]]
}

@test "a result is saved as bitcode although the compiler never ends on bitcode" {
  local llc
  llc=$(newest_tool llc)
  printf '#!/bin/bash\n[[ $* == *--version* ]] && exec %s --version\n%s\n' "$llc" \
    "cat >\"\$TMPDIR/in\$\$\"; [[ \$(head -c 2 \"\$TMPDIR/in\$\$\") == BC ]] && exec sleep 600; exec $llc \"\$@\" <\"\$TMPDIR/in\$\$\"" >llc
  chmod +x llc
  run -0 timeout 30 amdgpu-reduce "$CRASH" -o out.bc --time-limit 3 -- ./llc -mcpu=gfx900
  [[ $(head -c 2 out.bc) == BC ]]
}

@test "all does not number the name of a folder or of a pipe" {
  mkdir out
  run -2 amdgpu-reduce "$CRASH" --all -o out/
  has "$output" "it names a folder"
  [[ -z $(ls -A out) ]]
  ln -s /dev/stdout pipe
  run -0 amdgpu-reduce "$CRASH" --all -o pipe
  has "$output" "@llvm.sin.f64"
  lacks "$output" "earlier run"
  [[ ! -e pipe.1 ]]
}

@test "no output replaces the file of --launch" {
  echo '{"kernel": "render", "grid": [1], "workgroup": [1], "arguments": []}' >launch.json
  cp launch.json before.json
  for option in --json -o; do
    run -2 amdgpu-reduce "$CRASH" --wrong-code --launch launch.json "$option" launch.json
    has "$output" "the output launch.json is the input itself"
    cmp launch.json before.json
  done
}

@test "--known: an error of the program does not hide a later crash in its file" {
  needs_llvm 22
  printf '%s\n' 'source_filename = "k.cl"' '@t = addrspace(3) global [30000 x i32] undef' \
    'define amdgpu_kernel void @big() {' 'store volatile i32 1, ptr addrspace(3) @t' 'ret void' '}' >k.ll
  amdgpu-reduce triage -q k.ll -mcpu=gfx90a --llvm 22 --no-reports -o known
  printf '%s\n' 'define amdgpu_kernel void @wave(ptr %p, double %x) {' '%y = call double @llvm.sin.f64(double %x)' \
    'store double %y, ptr %p' 'ret void' '}' >>k.ll
  run -4 amdgpu-reduce triage k.ll -mcpu=gfx90a --llvm 22 --no-reports --known known/summary.json
  has "$output" 'in k.cl: big, k.cl (also fails with "cannot select: fsin f64")'
}
