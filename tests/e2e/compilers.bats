#!/usr/bin/env bats
# The engine against the real llc, and judges other than the engine.
# shellcheck disable=SC2154 # load_case sets the case_ variables

load common

@test "the engine gives llc's assembly and object code, on every LLVM" {
  sed 's/llvm\.sin/llvm.fabs/' "$CRASH" >example.ll
  for engine in $(engines); do
    for file in "$DATA/modules/healthy.ll" example.ll; do
      while read -ra flags; do
        echo "$engine $file ${flags[*]}"
        "$(llvm_tool "$engine" llc)" "${flags[@]}" -o real <"$file"
        "$BUILD_DIR/tests/tools/engine_output" "$BUILD_DIR/engines" "$engine" "$file" "${flags[@]}" >ours
        [[ -s real ]]
        diff real ours
      done <<EOF
-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O0 -mattr=+wavefrontsize64,+cumode
-mtriple=amdgcn--amdpal -mcpu=gfx90a -O3 -amdgpu-scalar-ir-passes=0 -asm-verbose=0
-mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -global-isel -filetype=obj
EOF
    done
  done
}

@test "the engine and llc agree on each case's failure, or that there is none, on every LLVM" {
  outcome() {
    amdgpu-reduce check --timeout 20 "$case_file" "$@" "${case_flags[@]}" 2>/dev/null | grep -E '^(failure|id):'
    echo "status ${PIPESTATUS[0]}"
  }
  for name in $(case_names | sampled); do
    load_case "$name"
    for engine in $(engines); do
      ours=$(outcome --llvm "$engine" --)
      real=$(outcome --llvm "$engine" -- "$(llvm_tool "$engine" llc)")
      echo "$name $engine: $ours $real"
      [[ $ours == "$real" ]]
      all+=$ours
    done
  done
  has "$all" "failure:"
}

@test "a path after -- judges every test, and gives the same result" {
  printf '#!/bin/sh\necho >>calls\nexec %q "$@"\n' "$(newest_tool llc)" >my-llc
  chmod +x my-llc
  amdgpu-reduce -q "$CRASH" -o engine.ll
  run -0 amdgpu-reduce "$CRASH" -o own.ll -- ./my-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 crash.ll -o crash.s
  has "$output" "Using ./my-llc (LLVM "
  diff engine.ll own.ll
  (($(wc -l <calls) > 4))
  [[ ! -e crash.s ]]
  run -2 amdgpu-reduce "$CRASH" -- ./my-llc -mcpu=gfx9000
  has "$output" "not a recognized processor"
  run -2 amdgpu-reduce "$CRASH" -- ./my-llc -no-such-flag
  has "$output" "Unknown command line argument"
}

@test "an older llc gets an engine whose print it can read" {
  needs_llvm 14 22
  printf '#!/bin/sh\nexec %s "$@"\n' "$(llvm_tool 14 llc)" >llc
  chmod +x llc
  run -0 amdgpu-reduce "$CRASH" -- ./llc -mcpu=gfx900
  has "$output" "with LLVM 14."
  # LLVM 22 prints pointers that 14 cannot read, so it takes over only when none is left.
  run -0 amdgpu-reduce "$CRASH" --llvm 22 -o - -- ./llc -mcpu=gfx900
  lacks "$output" "to edit"
  has "$output" "define double @func(double %val)"
}

@test "a flag that only llc itself has makes the real llc judge" {
  run -0 amdgpu-reduce "$CRASH" -o - -- -mcpu=gfx900 -function-sections
  has "$output" "-function-sections needs the real llc"
  has "$output" "define double @func"
}

@test "llc-N after -- chooses the release" {
  oldest=$(engines | tail -n 1)
  run -0 amdgpu-reduce check "$CRASH" -- "llc-${oldest%%.*}" -mcpu=gfx900
  has "$output" "Using LLVM $oldest"
}

@test "--output-regex finds where opt infers an address space" {
  needs_llvm 22
  cat >infer.ll <<'EOF'
; RUN: opt -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-attributor -S %s | FileCheck %s
@count = addrspace(1) global i32 0
define internal i32 @bump(ptr %p, i32 %by) {
  %old = load i32, ptr %p
  %new = add i32 %old, %by
  %pair = cmpxchg ptr %p, i32 %old, i32 %new seq_cst seq_cst
  %seen = extractvalue { i32, i1 } %pair, 0
  ret i32 %seen
}
define amdgpu_kernel void @tally(ptr addrspace(1) %out, i32 %by) {
  %seen = call i32 @bump(ptr addrspacecast (ptr addrspace(1) @count to ptr), i32 %by)
  store i32 %seen, ptr addrspace(1) %out
  ret void
}
EOF
  run -0 amdgpu-reduce -v infer.ll --llvm 22 --output-regex 'cmpxchg ptr addrspace\(1\)' -o result.ll --json facts.json
  lacks "$output" "did not confirm"
  jq -e '.output.instructions <= 3 and .confirmed' facts.json
  run -1 grep 'cmpxchg ptr addrspace(1)' <(tail -n +3 result.ll)
  "$(llvm_tool 22 opt)" -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-attributor -S result.ll | grep 'cmpxchg ptr addrspace(1)'
  run -1 amdgpu-reduce infer.ll --llvm 22 --output-regex 'load i32'
  has "$output" "is in the IR already"
}

@test "--output-regex reads llc's assembly too" {
  sed 's/llvm\.sin/llvm.fabs/' "$CRASH" >healthy.ll
  run -0 amdgpu-reduce -q healthy.ll --output-regex '^\s+s_barrier' -o -
  has "$output" $'{\n  call void @llvm.amdgcn.s.barrier()\n  ret void\n}'
}

@test "a crash of opt's passes is reduced in-process" {
  needs_llvm 19
  run -0 amdgpu-reduce -v "$CASES/broken-ir-promote-alloca-nibbles.ll" --llvm 19 -o result.ll --json facts.json \
    -- opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes=amdgpu-promote-alloca
  jq -e '.failure.kind == "ir-verifier" and .confirmed and .output.instructions <= 4' facts.json
  lacks "$output" "did not confirm"
}

@test "an llvm-reduce script runs unchanged, on IR for another target" {
  "$(newest_tool llc)" --version | grep -q x86-64 || skip "needs an llc with the X86 target"
  cat >x86.ll <<'EOF'
target triple = "x86_64-unknown-linux-gnu"
define i64 @f(i64 %a, i64 %b) {
  %c = add i64 %a, 3
  %d = udiv i64 %c, %b
  %e = xor i64 %d, %a
  ret i64 %e
}
EOF
  cat >interesting.sh <<EOF
#!/bin/sh
test "\$1 \$2" = "one two words" && $(newest_tool llc) -mtriple=x86_64 "\$3" -o - | grep -q divq
EOF
  chmod +x interesting.sh
  run -0 amdgpu-reduce -q --test=interesting.sh --test-arg one --test-arg "two words" x86.ll -o -
  has "$output" "; RUN: ./interesting.sh one 'two words' %s"
  has "$output" $'{\n  %div = udiv i64'
  lacks "$output" xor
  [[ -z $(ls "$TMPDIR") ]]
}

# bats test_tags=slow
@test "a hang reduces with --oracle hang" {
  cat >slow-llc <<EOF
#!/bin/sh
test "\$1" = --version && exec $(newest_tool llc) --version
grep -q 'call.*llvm.sin' && exec sleep 600
exit 0
EOF
  chmod +x slow-llc
  run -0 amdgpu-reduce "$CRASH" --oracle hang --timeout 0.5 -o - -- ./slow-llc
  has "$output" "Failure: hang"
  has "$output" "define double @func"
}

write_slow_module() {
  {
    echo 'define <1024 x i64> @f(<1024 x i64> %a, <1024 x i64> %b) {'
    echo '  %c = sdiv <1024 x i64> %a, %b'
    echo '  %d = srem <1024 x i64> %c, %a'
    echo '  ret <1024 x i64> %d'
    echo '}'
  } >slow.ll
}

@test "a first compile that runs long is announced with its pass" {
  write_slow_module
  sed -i 's/1024/16384/g' slow.ll
  amdgpu-reduce check slow.ll -mcpu=gfx900 2>said 3>&- &
  eventually grep -q "still running after .* s, in the pass '.*'.* --oracle hang" said || found=no
  kill $!
  [[ ${found:-yes} == yes ]]
}

@test "an engine's own hang names its pass" {
  write_slow_module
  run -0 amdgpu-reduce check slow.ll -mcpu=gfx900 --timeout 0.3 --json -
  has "$output" '"kind": "hang"'
  has "$output" '"signature": "hang in '
}

@test "clang's crash reproducer gives reduced IR and an llc line" {
  needs_llvm 19
  command -v clang-19 || skip "needs clang-19"
  run ! clang-19 -x cl -target amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -O2 -c "$DATA/forms/blur.cl" \
    -fcrash-diagnostics-dir=.
  run -2 amdgpu-reduce blur-*.sh -o blur-*.cl
  has "$output" "is the input itself"
  amdgpu-reduce blur-*.sh -o result.ll
  [[ $(grep -c '^  ' result.ll) == 2 ]]
  read -ra flags < <(sed -n '1s/^; RUN: llc \(.*\) < %s$/\1/p' result.ll)
  has "${flags[*]}" -mcpu=gfx906
  llc_prints 19 result.ll 'Cannot select.*f64 = fpow' "${flags[@]}"
}

@test "a saved report, as Markdown or HTML, and a crash log give their commands" {
  needs_llvm 19
  run -0 amdgpu-reduce "$DATA/forms/issue.md" -o markdown.ll
  has "$output" "the flags of the report"
  head -n 1 markdown.ll | grep -e '-mcpu=gfx906 -O1'
  grep 'call double @llvm.pow' markdown.ll
  run -0 amdgpu-reduce -q "$DATA/forms/issue.html" -o -
  has "$output" 'call double @llvm.pow'
  run -0 amdgpu-reduce check "$DATA/forms/power.ll" --log "$DATA/forms/crash.log"
  has "$output" "the flags of the log"
}

@test "the first RUN line that fails as asked is used" {
  {
    echo '; RUN: opt -passes=verify -S %s | FileCheck %s'
    echo "; RUN: not --crash llc -mtriple=amdgcn-amd-amdhsa \\"
    echo '; RUN:   -mcpu=gfx1010 %s -o %t 2>&1 | FileCheck %s'
    sed 1d "$CRASH"
  } >test.ll
  run -0 amdgpu-reduce -q test.ll -o -
  has "$output" "; RUN: llc $(target_flags gfx1010) < %s"
}

@test "a linked engine older than its LLVM earns a warning" {
  newest=$(engines | head -n 1)
  private_tool tree "$newest"
  linked_engine tree "$newest" "exec $(engine_command "$newest")"
  run -0 tree/amdgpu-reduce check "$CRASH"
  lacks "$output" "run make again"
  touch -d 2001-01-01 "tree/engines/engine-$newest"
  run -0 tree/amdgpu-reduce check "$CRASH"
  has "$output" "run make again"
}

@test "an engine that is missing or does not start is named with the reason, and passed over" {
  private_tool tree "$(engines | head -n 1)"
  sed -i 'p; s/^[^\t]*\t[^\t]*/99.1.0\t99.1.0/; s/[^\t]*$/linked/' tree/engines/index
  run -3 tree/amdgpu-reduce check "$CRASH" --llvm 99
  has "$output" "the engine for LLVM 99.1.0 is missing"
  run -0 tree/amdgpu-reduce check --matrix "$CRASH"
  has "$output" "note: the engine for LLVM 99.1.0 is missing"
  echo 'int main(void) { return 0; }' >main.c
  cc -shared main.c -o libgone.so
  cc main.c -L. -Wl,--no-as-needed -lgone -o tree/engines/engine-99.1.0
  run -3 tree/amdgpu-reduce check "$CRASH" --llvm 99
  has "$output" "the engine for LLVM 99.1.0 does not start: "
  has "$output" "libgone.so"
}

@test "flags that no help lists are taken, and typing errors refused, on every LLVM" {
  for engine in $(engines); do
    run -0 amdgpu-reduce check "$CRASH" --llvm "$engine" -- -mcpu=gfx900 \
      -amdgpu-spill-sgpr-to-vgpr=0 -amdgpu-s-branch-bits=4 -disable-machine-cse -filter-print-funcs=f
    lacks "$output" "needs the real"
    run -2 amdgpu-reduce check "$CRASH" --llvm "$engine" -- -amdgpu-spill-sgpr-to-vgrp=0
    has "$output" "unknown llc flag -amdgpu-spill-sgpr-to-vgrp"
    run -2 amdgpu-reduce check "$CRASH" --llvm "$engine" -- -amdgpu-s-branch-bits=many
  done
}

@test "a triple that names the GPU serves for every LLVM" {
  for engine in $(engines); do
    run -0 amdgpu-reduce check "$CRASH" --llvm "$engine" -- -mtriple=amdgpu9.0a-amd-amdhsa
    ((${engine%%.*} >= 23)) || has "$output" "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a"
  done
}

@test "as under llvm-reduce, a script gets bitcode if the input is bitcode" {
  "$(newest_tool opt)" "$CRASH" -o crash.bc
  # shellcheck disable=SC2016
  printf '#!/bin/sh\ntest "$(head -c 2 "$1")" = BC && %q -S "$1" | grep -q "call.*llvm.sin"\n' "$(newest_tool opt)" >dis.sh
  chmod +x dis.sh
  amdgpu-reduce -q crash.bc --test dis.sh --json facts.json
  jq -e '.output.instructions == 2' facts.json
}

@test "a timeout that even an empty module exceeds yields no result" {
  # shellcheck disable=SC2016
  printf '#!/bin/sh\ntest "$1" = --version || exec sleep 600\n' >stuck-llc
  chmod +x stuck-llc
  run -1 amdgpu-reduce "$CRASH" --timeout 0.2 -- ./stuck-llc
  has "$output" "give a longer one"
  [[ ! -e crash.reduced.ll ]]
}

@test "check with a path to llc needs no engine" {
  id=$(amdgpu-reduce check -q "$CRASH" --json - | jq -er .failure.id)
  cp "$BUILD_DIR/amdgpu-reduce" alone
  run ./alone --list-llvm
  ((status == 3)) || skip "an installed copy lends its engines"
  run -0 ./alone check "$CRASH" -- "$(newest_tool llc)" -mcpu=gfx900
  has "$output" "$id"
  run -1 ./alone check "$DATA/modules/healthy.ll" -- "$(newest_tool llc)" -mcpu=gfx900
  echo "define void @f( {" >broken.ll
  run -2 ./alone check broken.ll -- "$(newest_tool llc)"
  run -3 ./alone "$CRASH" -- "$(newest_tool llc)" -mcpu=gfx900
}

@test "when llc does not confirm the result, it judges the rest" {
  # The release's llc, but for modules without a store, which it does not compile at all.
  mkdir -p tools own/engines
  cat >tools/llc <<EOF
#!/bin/bash
module=\$(cat)
[[ \$module != *"store "* ]] || exec "$(newest_tool llc)" "\$@" <<<"\$module"
EOF
  chmod +x tools/llc
  engine=$(engines | head -n 1)
  private_tool own
  awk -F'\t' -v OFS='\t' -v engine="$engine" -v tools="$PWD/tools" '$1 == engine { $4 = tools; print }' \
    "$BUILD_DIR/engines/index" >own/engines/index
  run -0 own/amdgpu-reduce -v "$CRASH" -o result.ll --json facts.json
  has "$output" "tools/llc did not confirm the first result"
  grep -q "store " result.ll
  jq -e '.confirmed and .output.instructions <= 4' facts.json
  llc_prints "$engine" result.ll 'Cannot select.*fsin' -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
}

@test "a script can judge IR whose structures, arrays or target types hold scalable vectors" {
  needs_llvm 22
  cat >in.ll <<'END'
target triple = "aarch64-unknown-linux-gnu"
define i32 @f(i32 %x) {
  %pair = alloca { <vscale x 4 x i32>, <vscale x 4 x i32> }
  %array = alloca [2 x <vscale x 4 x i32>]
  %count = alloca target("aarch64.svcount")
  %a = load { <vscale x 4 x i32>, <vscale x 4 x i32> }, ptr %pair
  %b = load [2 x <vscale x 4 x i32>], ptr %array
  %c = load target("aarch64.svcount"), ptr %count
  %square = mul i32 %x, %x
  ret i32 %square
}
END
  run -0 amdgpu-reduce in.ll --llvm 22 -q --test grep --test-arg -q --test-arg ' mul ' -o -
  has "$output" "= mul i32"
  lacks "$output" alloca
}

@test "a pass that crashes on any module is a failure of opt, and not of its reader" {
  needs_llvm 19
  printf '%s\n' 'define void @f() {' 'ret void' '}' >in.ll
  run -0 amdgpu-reduce in.ll --llvm 19 -o out.ll -- opt -passes=trigger-crash-module
  lacks "$(<out.ll)" define
  run -2 amdgpu-reduce in.ll --llvm 19 -- opt '-passes=function(dce'
  has "$output" "invalid pipeline 'function(dce'"
}
