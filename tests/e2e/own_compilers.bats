#!/usr/bin/env bats
# Compilers that the build never saw: their libraries, their binaries, and IR that only they read.
# shellcheck disable=SC2154 # load_case sets them

load common

FSIN=(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900)

# program PATH COMMANDS
program() {
  mkdir -p "$(dirname "$1")"
  printf '#!/bin/bash\n%s\n' "$2" >"$1"
  chmod +x "$1"
}

# Sets the name, the prefix and the library of the newest LLVM, if that is one shared library.
shared_llvm() {
  IFS=$'\t' read -r llvm _ prefix _ library size < <(grep "^$(engines | head -n 1)"$'\t' "$BUILD_DIR/engines/index")
  [[ $size != linked ]] || skip "needs a shared LLVM"
  ! ldd "$BUILD_DIR/amdgpu-reduce" | grep -q 'lib[at]san' || skip "sanitizers cannot run in llc"
}

@test "an installation without headers is found in the usual places, and serves as any other" {
  shared_llvm
  [[ -x /usr/lib/llvm-15/bin/llc ]] || skip "needs LLVM 15"
  private_tool .
  unset AMDGPU_REDUCE_LLVM_PATH
  ./amdgpu-reduce --list-llvm | grep -E '^15\.[0-9.]+ +/usr/lib/llvm-15$'
  run -0 ./amdgpu-reduce "$CRASH" --llvm 15 -o result.ll --json facts.json -v
  lacks "$output" "forked from"
  jq -e '.confirmed and .output.instructions == 2 and (.llvm | startswith("15."))' facts.json
  run -0 ./amdgpu-reduce check --matrix "$CRASH" --json facts.json
  jq -e 'any(.matrix.cells[]; (.llvm | startswith("15.")) and .outcome == "same")' facts.json
}

@test "a library is found by its prefix, by a variable, and beside the llc in PATH, with the build's result" {
  shared_llvm
  amdgpu-reduce -q "$CRASH" --llvm "$llvm" -o built.ll
  private_tool .
  run -3 ./amdgpu-reduce "$CRASH"
  has "$output" "no LLVM was found"
  mkdir -p "bare rocm/llvm/lib"
  ln -s "$library" "bare rocm/llvm/lib/libLLVM.so"
  ./amdgpu-reduce -q "$CRASH" --llvm "$prefix" -o - | cmp - built.ll
  ./amdgpu-reduce -q "$CRASH" --llvm "./bare rocm" -o - | cmp - built.ll
  AMDGPU_REDUCE_LLVM_PATH=/nowhere:$prefix ./amdgpu-reduce -q "$CRASH" -o - | cmp - built.ll
  run -0 ./amdgpu-reduce "$CRASH" -o own.ll -- "$prefix/bin/llc" "${FSIN[@]}"
  has "$output" "through its library"
  cmp own.ll built.ll

  mkdir -p elsewhere/{bin,lib}
  cp "$prefix/bin/llc" elsewhere/bin
  run -0 env -u AMDGPU_REDUCE_LLVM_PATH PATH="$PWD/elsewhere/bin" ./amdgpu-reduce --list-llvm
  has "$output" "$PWD/elsewhere"
}

@test "a library that cannot be loaded, or fails the self-test, is passed over with the reason" {
  shared_llvm
  private_tool . "$llvm"
  mkdir -p {text,partial,changed}/lib
  echo 'no library' >text/lib/libLLVM.so
  echo 'void LLVMContextCreate(void) {}' | cc -shared -x c - -o partial/lib/libLLVM.so
  echo 'int LLVMGetInstructionOpcode(void) { return 1000; }' |
    cc -shared -x c - -x none -Wl,--no-as-needed "$library" -o changed/lib/libLLVM.so
  run -2 ./amdgpu-reduce check "$CRASH" --llvm ./changed
  has "$output" "it numbers opcodes"
  tool=(env "AMDGPU_REDUCE_LLVM_PATH=$PWD/text:$PWD/partial:$PWD/changed" ./amdgpu-reduce)
  run -0 "${tool[@]}" --list-llvm
  has "$output" "text/lib/libLLVM.so cannot be used: it cannot be loaded"
  has "$output" "partial/lib/libLLVM.so cannot be used: it "
  has "$output" "changed/lib/libLLVM.so cannot be used: it fails the engine's self-test: it numbers opcodes"
  [[ $("${tool[@]}" --list-llvm 2>/dev/null | cut -d' ' -f1) == "$llvm" ]]
  "${tool[@]}" check -q "$CRASH"
}

@test "an LLVM that has gone since the build is left out, and one that has changed says its own version" {
  shared_llvm
  private_tool . "$llvm"
  awk -F'\t' -v OFS='\t' '{ $1 = $2 = "98.1.0"; $6 = 1; print; $1 = $2 = "99.1.0"; $5 = "/gone.so"; print }' \
    engines/index >index
  mv index engines
  [[ $(./amdgpu-reduce --list-llvm | cut -d' ' -f1) == "$llvm" ]]
}

@test "a prefix with an llc and no library means that llc" {
  program static/bin/llc "exec $(newest_tool llc) \"\$@\""
  run -0 amdgpu-reduce "$CRASH" --llvm ./static -o result.ll --json facts.json
  has "$output" "Using ./static/bin/llc"
  has "$output" "the RUN line"
  jq -e '.confirmed and .output.instructions == 2' facts.json
  mkdir empty
  run -2 amdgpu-reduce "$CRASH" --llvm ./empty
  has "$output" "neither lib/libLLVM.so nor bin/llc"
}

# bats test_tags=slow
@test "a binary forks for its tests, and gives the bytes that new processes give" {
  needs_cases 2
  local tried=0
  for name in $(runnable_cases | grep -v overflow | head -n 3); do
    load_case "$name"
    program bin/llc "echo >>'$PWD/starts'; exec $(llvm_tool "$case_llvm" llc) \"\$@\""
    rm -f starts
    run -0 amdgpu-reduce -v "$case_file" -o warm.ll -- bin/llc "${case_flags[@]}"
    has "$output" "Tests were forked from one running llc"
    (($(wc -l <starts) <= 10))
    amdgpu-reduce -q "$case_file" -o warm.ll --json facts.json -- bin/llc "${case_flags[@]}"
    jq -e '.confirmed and .peak_memory_kb > 5000' facts.json
    amdgpu-reduce -q "$case_file" -o cold.ll --no-shortcuts --json facts.json -- bin/llc "${case_flags[@]}"
    jq -e '.peak_memory_kb > 5000' facts.json
    cmp warm.ll cold.ll
    tried=$((tried + 1))
  done
  ((tried))
}

@test "a shortcut that loses the failure is dropped after a few tests" {
  shared_llvm
  llc=$(newest_tool llc)
  program whole/llc "exec $llc \"\$@\""
  program early/llc "exec $llc \"\${@/#-stop-after=*/-stop-after=codegenprepare}\""
  for name in whole early; do
    amdgpu-reduce -q "$CRASH" -j1 -o $name.ll --json $name.json -- $name/llc "${FSIN[@]}"
  done
  cmp whole.ll early.ll
  jq -se '.[1].tests > .[0].tests and .[1].tests < .[0].tests + 20' whole.json early.json
}

@test "a wrapper, a static program and a sanitizer get new processes" {
  llc=$(newest_tool llc)
  amdgpu-reduce -q "$CRASH" -o right.ll -- "$llc" "${FSIN[@]}"
  program copies/llc "copy=\$(mktemp); cat >\$copy; $llc \"\$@\" <\$copy; status=\$?; rm \$copy; exit \$status"
  program filters/llc "$llc \"\$@\" 2>&1 | grep -v ^PLEASE >&\$((\$# > 1 ? 2 : 1)); exit \${PIPESTATUS[0]}"
  cat >relay.c <<EOF
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv) {
  FILE *copy = tmpfile();
  char byte;
  int status;
  while (argc > 2 && read(0, &byte, 1) == 1)
    fputc(byte, copy);
  rewind(copy);
  if (!fork() && dup2(fileno(copy), 0) == 0)
    execv("$llc", argv);
  wait(&status);
  _exit(status != 0);
}
EOF
  mkdir static sanitized
  cc -static relay.c -o static/llc
  cc -fsanitize=address relay.c -o sanitized/llc
  for kind in copies filters static sanitized; do
    ASAN_OPTIONS=verify_asan_link_order=0 run -0 amdgpu-reduce -v "$CRASH" -o result.ll -- "$kind/llc" "${FSIN[@]}"
    lacks "$output" "forked from"
    cmp right.ll result.ll
  done
}

@test "a fork server that fails on everything, or on nothing, is not trusted" {
  llc=$(newest_tool llc)
  program always/llc "[[ \$LD_PRELOAD ]] && exec $llc -mtriple=unknown -o /dev/null; exec $llc \"\$@\""
  program never/llc "[[ \$LD_PRELOAD ]] && exec $(newest_tool opt) -disable-output; exec $llc \"\$@\""
  for kind in always never; do
    run -0 amdgpu-reduce -v "$CRASH" -o result.ll --json facts.json -- "$kind/llc" "${FSIN[@]}"
    lacks "$output" "forked from"
    jq -e '.confirmed and .output.instructions == 2' facts.json
  done
}

@test "with no library at all, plain text comes down to a valid module with the failure" {
  needs_cases 1
  private_tool .
  local tried=0
  for name in $(runnable_cases | head -n 6); do
    load_case "$name"
    program bin/llc "exec $(llvm_tool "$case_llvm" llc) \"\$@\""
    run -0 ./amdgpu-reduce "$case_file" -o result.ll --json facts.json -- bin/llc "${case_flags[@]}"
    has "$output" "edited as plain text"
    llc_prints "$case_llvm" result.ll "$case_regex" "${case_flags[@]}"
    "$(llvm_tool "$case_llvm" opt)" -disable-output result.ll
    jq -e '.confirmed and .output.instructions <= 10' facts.json
    ./amdgpu-reduce -q "$case_file" -j1 -o - -- bin/llc "${case_flags[@]}" | cmp - result.ll
    tried=$((tried + 1))
  done
  ((tried))
}

@test "plain text keeps a kernel without a name, and a label that starts with a dollar" {
  needs_llvm 19
  private_tool .
  printf '%s\n' '@tile = addrspace(3) global i32 undef' 'define amdgpu_kernel void @0() {' "  br label %\$1" "\$1:" \
    '  store i32 1, ptr addrspace(3) @tile' '  ret void' '}' >anonymous.ll
  ./amdgpu-reduce -q anonymous.ll -o result.ll -- "$(llvm_tool 19 llc)" "${FSIN[@]}"
  llc_prints 19 result.ll 'nonymous kernels' "${FSIN[@]}"
}

@test "plain text may be typed in any layout, or be bitcode, and every command takes it" {
  private_tool .
  program bin/llc "exec $(newest_tool llc) \"\$@\""
  printf '%s\r\n' 'declare double @llvm.sin.f64(double) ; a comment' \
    'define double @secret(double,' $'\ti1)' '{' $'\tbr i1 %1, label %3,' '   label %5' \
    'call double @llvm.sin.f64(double %0)' 'br label %5' '%6 = phi double [%4,%3],[1.5,%2]' 'ret double %6 }' \
    'define fp128 @hidden(fp128 %private) { %r = fmul fp128 %private, %private' 'ret fp128 %r }' >typed.ll
  "$(newest_tool opt)" typed.ll -o typed.bc
  for input in typed.ll typed.bc; do
    run -0 ./amdgpu-reduce "$input" --anonymize -o result.ll -- bin/llc "${FSIN[@]}"
    # No library is at hand to show that the intrinsic's name is a word of LLVM's.
    has "$output" $'of the input:\n  | sin\nReduced'
    llc_prints "$(engines | head -n 1)" result.ll 'Cannot select.*fsin' "${FSIN[@]}"
    [[ $(grep -c '^  ' result.ll) == 2 ]]
    run -1 grep -E 'secret|hidden|private' result.ll
  done
  ./amdgpu-reduce -q typed.ll --all --json facts.json -- bin/llc "${FSIN[@]}"
  jq -e '[.results[].output.instructions] == [2, 2]' facts.json
  mkdir inputs && cp typed.ll typed.bc inputs
  ./amdgpu-reduce triage -q inputs -o triaged -- bin/llc "${FSIN[@]}"
  jq -e '.failures | length == 1' triaged/summary.json
  grep -q 'llvm.sin.f64' triaged/*/test.ll
  run -2 ./amdgpu-reduce typed.ll -o result.bc -- bin/llc "${FSIN[@]}"
  has "$output" "choose a name that ends in .ll"
}

@test "a library takes over once the text is what it can read" {
  needs_llvm 16 22
  private_tool . "$(engines | grep '^16\.')"
  program bin/llc "exec $(llvm_tool 22 llc) \"\$@\""
  cat >new.ll <<'EOF'
define amdgpu_kernel void @k(ptr addrspace(1) captures(none) %p, double %x, i32 %i) {
  %wide = zext nneg i32 %i to i64
  %q = getelementptr nuw double, ptr addrspace(1) %p, i64 %wide
  %s = call double @llvm.sin.f64(double %x)
  store double %s, ptr addrspace(1) %q
  ret void
}
EOF
  run -0 ./amdgpu-reduce new.ll -o result.ll -- bin/llc "${FSIN[@]}"
  lacks "$output" "plain text"
  grep -q 'define double @func(double %val)' result.ll
}

@test "in plain text too, a dead operation with the same message does not take the failure's place" {
  needs_llvm 19
  private_tool .
  program bin/llc "exec $(llvm_tool 19 llc) \"\$@\""
  cat >decoy.ll <<'EOF'
define void @f(ptr addrspace(1) %p, fp128 %a, double %d) {
  %dead = fmul fp128 %a, %a
  %deader = freeze fp128 %dead
  %wide = fpext double %d to fp128
  store fp128 %wide, ptr addrspace(1) %p
  ret void
}
EOF
  for passes in "" --passes=returns,cuts; do
    ./amdgpu-reduce -q decoy.ll -o result.ll $passes -- bin/llc "${FSIN[@]}"
    grep -q fpext result.ll
    run -1 grep fmul result.ll
  done
}

@test "--also adds compilers to the matrix" {
  program one/llc "exec $(newest_tool llc) \"\$@\""
  private_tool .
  run -0 ./amdgpu-reduce check --matrix "$CRASH" --json facts.json --also one/llc -- one/llc "${FSIN[@]}"
  jq -e '[.matrix.cells[] | select(.outcome == "same") | .llvm | sub(".*[(]"; "")] | unique ==
    ["other build 1)", "own build)"]' facts.json
  run -2 amdgpu-reduce check --matrix "$CRASH" --also /no/llc
  has "$output" "--also: cannot run /no/llc"
}

@test "a bare llc that is not PATH's is said to be so" {
  program bin/llc false
  run -0 env "PATH=$PWD/bin:$PATH" amdgpu-reduce check "$CRASH" -- llc "${FSIN[@]}"
  has "$output" "not the one in PATH; for that, write -- $PWD/bin/llc"
  run -0 env "PATH=$(dirname "$(newest_tool llc)"):$PATH" amdgpu-reduce check "$CRASH" -- llc "${FSIN[@]}"
  lacks "$output" "in PATH"
}

@test "plain text with typed pointers is shown to have the bug of another input" {
  needs_llvm 14
  private_tool .
  program bin/llc "exec $(llvm_tool 14 llc) \"\$@\""
  mkdir inputs
  for addend in 1.0 2.0; do
    printf '%s\n' 'define void @f(fp128 addrspace(1)* %p, double %x) {' "%sum = fadd double %x, $addend" \
      '%wide = fpext double %sum to fp128' 'store fp128 %wide, fp128 addrspace(1)* %p' 'ret void' '}' >"inputs/$addend.ll"
  done
  ./amdgpu-reduce triage -q inputs -o triaged -- bin/llc "${FSIN[@]}"
  jq -e '[.failures[].inputs | length] == [2]' triaged/summary.json
  # The second input is cured by the removal of the first one's operation, and so is not reduced.
  jq -se 'map(select(.reduced)) | length == 1' triaged/journal/*.jsonl
}
