#!/usr/bin/env bats
# --wrong-code on real miscompilations of packaged releases, and the two halves that judge them.

load common

WRONG=$DATA/wrong
EXECUTE=$SOURCE_DIR/tests/execute
export PYTHONDONTWRITEBYTECODE=1

# kernel TYPE INSTRUCTION...: each work-item loads %a and %b, and stores %r.
kernel() {
  cat <<EOF
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <2 x i32>, ptr addrspace(1) %in, i32 %id
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  %o = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
$(printf '  %s\n' "${@:2}")
  store $1 %r, ptr addrspace(1) %o
  ret void
}
EOF
}

# The narrowed division of LLVM 22 and earlier gets the sign of INT32_MIN / -1 wrong.
wide_division() {
  kernel i64 '%x = sext i32 %a to i64' '%y = sext i32 %b to i64' '%r = sdiv i64 %x, %y'
}

@test "each mnemonic computes what a second model says" {
  "$EXECUTE/directed.py" >cases.json
  "$BUILD_DIR/tests/tools/run_kernel" directed <cases.json
}

# A planted fault may be undefined behaviour in C, so the builds with sanitizers leave this test out.
# bats test_tags=slow
@test "a fault that is planted in a row of the executor is noticed" {
  "$EXECUTE/directed.py" >cases.json
  "$BUILD_DIR/tests/tools/run_kernel" planted <cases.json
}

@test "the reference agrees with lli on random kernels" {
  needs_llvm 22
  "$EXECUTE/against_lli.py" "$BUILD_DIR/tests/tools/run_kernel" "$(llvm_tool 22 lli)"
}

@test "correct code with LDS, a barrier, a loop and a stack is right on every generation" {
  local newest gpu level
  newest=$(engines | head -n 1)
  ((${newest%%.*} >= 19)) || skip "needs LLVM 19 or 22"
  PYTHONPATH=$EXECUTE python3 -c 'import kernels; print(kernels.random_kernel(38))' >in.ll
  for word in barrier phi 'addrspace(5) %v'; do
    has "$(sed -n '/%target = /,/^}/p' in.ll)" "$word"
  done
  for gpu in $(printf '%s\n' gfx900 gfx90a gfx942 gfx1030 gfx1100 gfx1201 | sampled); do
    level=$((${#gpu} % 2 * 2))
    # shellcheck disable=SC2046
    run -1 amdgpu-reduce check --wrong-code in.ll --llvm "$newest" $(target_flags "$gpu") "-O$level"
    has "$output" "the code of 1 kernel is right on"
  done
}

@test "a lost sign is reduced, its pass is named, and the result carries its launch" {
  needs_llvm 22
  run -0 amdgpu-reduce --wrong-code "$WRONG/sdwa-sign.ll" --llvm 22 -mcpu=gfx90a -o out.ll --json out.json --report bug
  has "$output" "has not run on a GPU"
  jq -e '.failure.kind == "wrong-code" and .failure.pass == "si-peephole-sdwa" and .failure.cause == "compiler"
    and .output.instructions <= 12 and (.wrong_code | .kernel == "k" and .expected != .actual)
    and (.wrong_code.witnesses | index("-O0"))' out.json
  amdgpu-reduce check --wrong-code out.ll --json again.json
  [[ $(jq -c .wrong_code again.json) == "$(jq -c .wrong_code out.json)" ]]
  amdgpu-reduce check -q out.ll
  run -1 amdgpu-reduce check --wrong-code out.ll -O0
  has "$output" "is right on 1 launch"
  has "$(cat bug/report.md)" "_sdwa "
  has "$(cat bug/report.md)" "stores $(jq -r .wrong_code.actual out.json)"
  has "$(cat bug/confirm.hip)" "has never been run"
  has "$(cat bug/report.md)" "workitem.id.x = $(jq .wrong_code.work_item out.json)"
  grep -q _sdwa bug/wrong.s
  amdgpu-reduce check -q --wrong-code bug/report.md
}

# bats test_tags=slow
@test "wrong code at -O0 is reduced, and stays right where the input is" {
  needs_llvm 22
  for case in bitop3:gfx950 udiv24-dag:gfx90a exec-spill:gfx1100; do
    amdgpu-reduce -q --wrong-code "$WRONG/${case%:*}.ll" --llvm 22 -mcpu="${case#*:}" -O0 -o out.ll --json out.json
    jq -e '.output.instructions <= 20' out.json
    run -1 grep -wE 'undef|poison' out.ll
  done
  run -1 amdgpu-reduce check --wrong-code out.ll -O2
}

@test "generated arguments find a fault that needs one pair of values" {
  needs_llvm 22
  wide_division >in.ll
  run -0 amdgpu-reduce check --wrong-code in.ll --llvm 22 -mcpu=gfx90a
  has "$output" "leaves 0xffffffff in %out at byte 4, where the IR gives 0x00000000"
}

@test "--launch gives the arguments, and a bad launch is refused with its cause" {
  needs_llvm 22
  wide_division >in.ll
  check=(amdgpu-reduce check --wrong-code in.ll --llvm 22 -mcpu=gfx90a --launch launch.json)
  echo '{"grid": 1, "arguments": [{"contents": [6, 3]}, {"size": 8}]}' >launch.json
  run -1 "${check[@]}"
  has "$output" "right on 1 launch"
  printf '\xef\xbb\xbf{"grid": 2,\r\n"arguments": [{"contents": [6, 3, "0x80000000", -1]}, {"size": 16}]}\r\n' >launch.json
  run -0 "${check[@]}"
  echo '{"grid": 1, "arguments": [{"contents": [6, 0]}, {"size": 8}]}' >launch.json
  run -5 "${check[@]}"
  has "$output" "sdiv i64"
  echo '{"grid": 1, "arguments": [{"contents": [6, 3]}]}' >launch.json
  run -5 "${check[@]}"
  has "$output" "1 arguments for 2 parameters"
  echo '{"grid": 1, "arguments": [{"type": "i8", "value": 300}]}' >launch.json
  run -2 "${check[@]}"
  has "$output" "argument 1: each element must be a number that fits i8"
}

@test "undefined behaviour, a race and what is not modelled are named, and never judged" {
  needs_llvm 19
  cannot_judge() {
    run -5 amdgpu-reduce check --wrong-code "$1" --llvm 19 -mcpu="${3:-gfx90a}" --json out.json
    has "$output" "$2"
    jq -e '.status == "cannot-judge"' out.json
  }
  cannot_judge "$WRONG/race.ll" "is in a race"
  cannot_judge "$WRONG/matrix-multiply.ll" "llvm.amdgcn.mfma"
  kernel i32 '%r = shl i32 %a, 40' >in.ll
  cannot_judge in.ll "stores poison"
  kernel i32 '%slot = alloca i32, addrspace(5)' '%r = load i32, ptr addrspace(5) %slot' >in.ll
  cannot_judge in.ll "unwritten memory"
  kernel i32 '%far = getelementptr i32, ptr addrspace(1) %in, i32 -1' '%r = load i32, ptr addrspace(1) %far' >in.ll
  cannot_judge in.ll "out of bounds"
  kernel i32 'br label %loop' 'loop:' '%r = add i32 %a, %b' 'br i1 true, label %loop, label %end' 'end:' >in.ll
  cannot_judge in.ll "endless loop"
  kernel i32 '%r = add i32 %a, %b' >in.ll
  cannot_judge in.ll "gfx803 is not modelled" gfx803
  cannot_judge "$CRASH" "no code to judge" gfx900
}

@test "--good must compile it right, and --anonymize leaves no name" {
  needs_llvm 19 22
  run -1 amdgpu-reduce --wrong-code "$WRONG/sdwa-sign.ll" --llvm 22 --good 19 -mcpu=gfx90a
  has "$output" "is wrong too"
  lacks "$output" "no wrong code"
  wide_division | sed 's/@k/@acmeSecret/; s/%out/%acmeTarget/' >in.ll
  run -0 amdgpu-reduce --wrong-code in.ll --llvm 22 -mcpu=gfx90a --anonymize -o out.ll --report bug
  has "$output" "Safe to"
  run -1 grep -ri acme out.ll bug
  amdgpu-reduce check -q --wrong-code bug/reduced.ll
}

@test "triage tells two miscompilations apart, and lists what it cannot judge" {
  needs_llvm 22
  mkdir in
  wide_division >in/division.ll
  wide_division | sed 's/@k/@other/' >in/same-division.ll
  kernel i32 '%t = trunc i32 %a to i16' '%s = ashr i16 %t, 8' '%z = zext i16 %s to i32' '%r = add i32 %z, %b' >in/sign.ll
  kernel i32 '%r = add i32 %a, %b' >in/right.ll
  cp "$WRONG/race.ll" in
  run -5 amdgpu-reduce triage --wrong-code in --llvm 22 -mcpu=gfx90a -o out --fail-on-unjudged
  jq -e '(.failures | length == 2) and ([.inputs[].status] == ["fails", "cannot-judge", "no-failure", "fails", "fails"])' out/summary.json
  ls out/*/confirm.hip
  amdgpu-reduce triage -q in --llvm 22 -mcpu=gfx90a -o out
  jq -e '.failures == []' out/summary.json
}

# bats test_tags=threads
@test "each module of a command that compiles is judged" {
  needs_llvm 19
  command -v clang-19 || skip "needs clang-19"
  start='kernel void k(global int *in, global long *out) { int id = __builtin_amdgcn_workitem_id_x();'
  echo "$start out[id] = in[id] + 1L; }" >right.cl
  printf '%s\n  out[id] = (long)in[2 * id] / in[2 * id + 1];\n}\n' "$start" >wrong.cl
  clang=(clang-19 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -c)
  run -1 amdgpu-reduce check --wrong-code -- "${clang[@]}" right.cl
  has "$output" "is right on"
  run -0 amdgpu-reduce --wrong-code -- "${clang[@]}" right.cl wrong.cl
  has "$output" "wrong.cl:2"
  grep -q 'sdiv i64' reduced.ll
  [[ -s wrong.o ]]
  run -5 amdgpu-reduce check --wrong-code -- true
  run -5 amdgpu-reduce check --wrong-code -- sh -c "${clang[*]} right.cl; exit 1"
  has "$output" "has not succeeded"
}

@test "--keep-abi gives the script no race, and says where it cannot tell" {
  needs_llvm 19
  # shellcheck disable=SC2016
  printf '#!/bin/sh\ngrep -q "call.*workitem.id.x" "$1" && grep -q "store " "$1"\n' >wanted
  chmod +x wanted
  kernel i32 '%r = add i32 %a, %id' >in.ll
  run -0 amdgpu-reduce in.ll --llvm 19 -mcpu=gfx90a --keep-abi --test ./wanted -o out.ll
  lacks "$output" "cannot be run here"
  grep -q getelementptr out.ll
  run -0 amdgpu-reduce "$WRONG/matrix-multiply.ll" --llvm 19 -mcpu=gfx90a --keep-abi --test ./wanted -o out.ll
  has "$output" "cannot be run here, so a candidate may gain a race"
}

@test "the program that would confirm wrong code compiles with hipcc, and its kernel links" {
  command -v hipcc || skip "needs hipcc"
  needs_llvm 23
  amdgpu-reduce -q --wrong-code "$WRONG/exec-spill.ll" --llvm 23 -mcpu=gfx90a -O0 --passes names --report bug
  cd bug
  hipcc --offload-arch=gfx90a confirm.hip -o confirm
  PATH=$(dirname "$(llvm_tool 23 llc)"):$PATH sh -ec "$(sed -n 's,^//   \(l\),\1,p' confirm.hip)"
  [[ -s kernel.hsaco ]]
}

@test "a number in the place of a NaN is shown in the word that tells them apart" {
  needs_llvm 19
  kernel double '%x = sitofp i32 %a to double' '%zero = fsub double %x, %x' '%r = fdiv double %zero, %zero' >in.ll
  # This llc has a planted fault: it makes every quotient 1.
  printf '#!/bin/bash\n%s "$@" | sed -E "%s"\n' "$(llvm_tool 19 llc)" 's/v_div_fixup_f64 ([^,]*),.*/v_add_f64 \1, 1.0, 0/' >llc
  chmod +x llc
  run -0 amdgpu-reduce check --wrong-code in.ll --good 19 -- ./llc -mcpu=gfx90a
  has "$output" "leaves 0x3ff00000 in %out at byte 4, where the IR gives a NaN"
  has "$output" "the good LLVM 19"
}

@test "a product that may be fused is not held to the sign of its underflow" {
  needs_llvm 19
  kernel double '%x = load double, ptr addrspace(1) %p' '%product = fmul contract double %x, 0x1000000000000000' \
    '%r = fadd contract double %product, 0.0' >in.ll
  run -1 amdgpu-reduce check --wrong-code in.ll --llvm 19 -mcpu=gfx90a
  has "$output" "is right on"
}

@test "a constant NaN may come out as another NaN" {
  needs_llvm 19
  kernel float '%x = load float, ptr addrspace(1) %p' '%root = call float @llvm.sqrt.f32(float %x)' \
    '%is_negative = fcmp olt float %x, 0.0' '%r = select i1 %is_negative, float 0x7FF8000000000000, float %root' >in.ll
  run -1 amdgpu-reduce check --wrong-code in.ll --llvm 19 -mcpu=gfx90a
  has "$output" "is right on"
}

@test "an index that wraps round into its array is not held against the compiler" {
  needs_llvm 19
  kernel i32 '%array = alloca [2 x i32], addrspace(5)' 'store <2 x i32> <i32 5, i32 6>, ptr addrspace(5) %array, align 4' \
    '%slot = getelementptr [2 x i32], ptr addrspace(5) %array, i32 0, i32 %a' '%r = load i32, ptr addrspace(5) %slot' >in.ll
  run -1 amdgpu-reduce check --wrong-code in.ll --llvm 19 -mcpu=gfx90a
  has "$output" "is right on"
}

@test "a stack that is larger than the executor's is not held against the compiler" {
  needs_llvm 22
  echo '{"grid": 1, "arguments": [{"size": 64}, {"size": 64}]}' >launch.json
  # far_slot NAME COUNT INDEX: writes %a into an array of COUNT words, and reads it back as %NAME.
  far_slot() {
    printf '%s\n' "%$1.array = alloca [$2 x i32], addrspace(5)" "%$1.slot = getelementptr i32, ptr addrspace(5) %$1.array, i32 $3" \
      "store volatile i32 %a, ptr addrspace(5) %$1.slot" "%$1 = load volatile i32, ptr addrspace(5) %$1.slot"
  }
  kernel i32 "$(far_slot first 40000 39000)" "$(far_slot r 40000 39000)" >large.ll
  # The descriptor does not count the frames of a recursion.
  kernel i32 '%r = call i32 @descend(i32 3)' >recursive.ll
  printf '%s\n' 'define i32 @descend(i32 %a) noinline {' "$(far_slot r 4000 3900)" '%done = icmp eq i32 %a, 0' \
    'br i1 %done, label %end, label %deeper' 'deeper:' '%less = sub i32 %a, 1' '%below = call i32 @descend(i32 %less)' \
    '%sum = add i32 %below, %r' 'ret i32 %sum' 'end:' 'ret i32 %r' '}' >>recursive.ll
  for input in large.ll recursive.ll; do
    run -5 amdgpu-reduce check --wrong-code "$input" --llvm 22 -mcpu=gfx1201 --launch launch.json
    has "$output" "uses more stack than is modelled"
  done
  kernel i32 "$(far_slot r 40000 39000)" >fitting.ll
  run -1 amdgpu-reduce check --wrong-code fitting.ll --llvm 22 -mcpu=gfx1201 --launch launch.json
  has "$output" "is right on"
}

@test "a table of pointers to variables is not held against the compiler" {
  needs_llvm 19
  echo '{"grid": 4, "arguments": [{"size": 64}, {"size": 64}]}' >launch.json
  kernel i32 '%slot = getelementptr ptr addrspace(4), ptr addrspace(4) @table, i32 %id' \
    '%word = load ptr addrspace(4), ptr addrspace(4) %slot' '%r = load i32, ptr addrspace(4) %word' >in.ll
  cat >>in.ll <<'EOF'
@before = addrspace(4) constant [2 x i32] [i32 1, i32 2]
@table = addrspace(4) constant [4 x ptr addrspace(4)] [ptr addrspace(4) @before, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @before, i32 1), ptr addrspace(4) @"one+more", ptr addrspace(4) @.after]
@"one+more" = addrspace(4) constant i32 3
@.after = private addrspace(4) constant i32 4
EOF
  run -1 amdgpu-reduce check --wrong-code in.ll --llvm 19 -mcpu=gfx90a --launch launch.json
  has "$output" "is right on"
}

@test "the address of an argument that is passed by reference is not held against the compiler" {
  needs_llvm 19
  echo '{"grid": 1, "arguments": [{"size": 16}, {"value": 7}]}' >launch.json
  printf '%s\n' 'target triple = "amdgcn-amd-amdhsa"' \
    'define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) byref(i32) %given) {' \
    'store ptr addrspace(4) %given, ptr addrspace(1) %out' '%value = load i32, ptr addrspace(4) %given' \
    '%next = getelementptr i64, ptr addrspace(1) %out, i32 1' 'store i32 %value, ptr addrspace(1) %next' 'ret void' '}' >in.ll
  run -1 amdgpu-reduce check --wrong-code in.ll --llvm 19 -mcpu=gfx90a --launch launch.json
  has "$output" "is right on"
}

@test "the summary of a triage gives wrong code the cause that its result.json gives" {
  needs_llvm 22
  kernel i32 '%t = trunc i32 %a to i16' '%s = ashr i16 %t, 8' '%z = zext i16 %s to i32' '%r = add i32 %z, %b' >sign.ll
  amdgpu-reduce triage -q --wrong-code sign.ll --llvm 22 -mcpu=gfx90a -o out --passes names
  jq -e '.failure.cause == "compiler"' out/*/result.json
  jq -e '[.failures[].cause] == ["compiler"]' out/summary.json
}

@test "a kernel is judged for the GPU of its attribute, whatever -mcpu says" {
  needs_llvm 22
  echo '{"grid": 1, "arguments": [{"size": 8, "contents": ["0xf123", 0]}, {"size": 8}]}' >launch.json
  for_gpu() { sed "/^define/s/{\$/\"target-cpu\"=\"$1\" {/"; }
  kernel i32 '%t = trunc i32 %a to i16' '%s = ashr i16 %t, 8' '%z = zext i16 %s to i32' '%r = add i32 %z, %b' >sign.ll
  for_gpu gfx90a <sign.ll >wrong.ll
  for_gpu gfx1201 <sign.ll >right.ll
  for flag in -O2 -mcpu=gfx1100; do
    run -0 amdgpu-reduce check --wrong-code wrong.ll --llvm 22 --launch launch.json "$flag"
    has "$output" "leaves 0xfffffff1 in %out"
    has "$output" "-O0; gfx1030."
  done
  run -1 amdgpu-reduce check --wrong-code right.ll --llvm 22 --launch launch.json -mcpu=gfx900
  has "$output" "is right on"
}

@test "check prints the words of the launch that was given" {
  needs_llvm 22
  echo '{"grid": 1, "arguments": [{"size": 8, "contents": ["0xf123", 5]}, {"size": 8}]}' >launch.json
  kernel i32 '%t = trunc i32 %a to i16' '%s = ashr i16 %t, 8' '%z = zext i16 %s to i32' '%r = add i32 %z, %b' >sign.ll
  run -0 amdgpu-reduce check --wrong-code sign.ll --llvm 22 --launch launch.json -mcpu=gfx90a
  has "$output" "leaves 0xfffffff6 in %out at byte 0, where the IR gives 0x0000fff6"
}

@test "an initializer that only a linker can fill in is not guessed" {
  needs_llvm 22
  echo '{"grid": 1, "arguments": [{"size": 8}, {"size": 8}]}' >launch.json
  kernel i32 'store i32 1, ptr addrspace(3) @x' 'store i32 2, ptr addrspace(3) @y' \
    '%word = load volatile ptr addrspace(3), ptr addrspace(4) @table' '%r = load i32, ptr addrspace(3) %word' >in.ll
  printf '%s\n' '@'{x,y}' = addrspace(3) global i32 poison' \
    '@table = addrspace(4) constant [2 x ptr addrspace(3)] [ptr addrspace(3) @y, ptr addrspace(3) @x]' >>in.ll
  run -5 amdgpu-reduce check --wrong-code in.ll --llvm 22 -mcpu=gfx90a --launch launch.json
  has "$output" "loads a value that only a linker can fill in"
}

@test "a number that is too large for a float is refused, and does not become infinity" {
  kernel i32 '%r = add i32 %a, %b' >in.ll
  echo '{"grid": 1, "arguments": [{"type": "float", "size": 8, "contents": [1e300]}, {"size": 8}]}' >launch.json
  run -2 amdgpu-reduce check --wrong-code in.ll -mcpu=gfx90a --launch launch.json
  has "$output" "argument 1: each element must be a number that fits float"
}

@test "the minimum with a constant signalling NaN is left open, however the release spells it" {
  echo '{"grid": 1, "arguments": [{"size": 8, "contents": ["0x40604060"]}, {"size": 8}]}' >launch.json
  kernel float '%x = bitcast i32 %a to float' '%r = call float @llvm.minnum.f32(float %x, float 0x7FF0000020000000)' >float.ll
  kernel half '%x = uitofp i32 1 to half' '%r = call half @llvm.minnum.f16(half %x, half 0xH7C01)' >half.ll
  for release in $(engines | cut -d. -f1 | head -n 2); do
    for input in float.ll half.ll; do
      run -5 amdgpu-reduce check --wrong-code "$input" --llvm "$release" -mcpu=gfx90a --launch launch.json
      has "$output" "LLVM leaves open every value"
    done
  done
}

@test "a call that breaks norecurse or noalias is not held against the compiler" {
  needs_llvm 22
  echo '{"grid": 1, "arguments": [{"size": 8, "contents": [3, 5]}, {"size": 8}]}' >launch.json
  check() { run "$1" amdgpu-reduce check --wrong-code in.ll --llvm 22 -mcpu=gfx90a --launch launch.json; }
  kernel i32 '%r = call i32 @f(i32 %a)' >in.ll
  printf '%s\n' 'define hidden i32 @f(i32 %n) norecurse {' '%z = icmp eq i32 %n, 0' 'br i1 %z, label %end, label %on' \
    'on:' '%m = sub i32 %n, 1' '%s = call i32 @f(i32 %m)' '%t = add i32 %s, %n' 'ret i32 %t' 'end:' 'ret i32 0' '}' >>in.ll
  check -5
  has "$output" "recurses into a function that is marked norecurse"
  sed -i 's/ norecurse//' in.ll
  check -1

  kernel i32 '%r = call i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %p)' >in.ll
  printf '%s\n' 'define i32 @f(ptr addrspace(1) noalias %x, ptr addrspace(1) noalias %y) {' \
    'store i32 7, ptr addrspace(1) %x' '%v = load i32, ptr addrspace(1) %y' 'ret i32 %v' '}' >>in.ll
  check -5
  has "$output" "passes one address for a noalias parameter and for another"
  sed -i '/call i32 @f/s/%p)/%q)/' in.ll
  check -1
}

@test "a breach of strict aliasing is not held against the compiler" {
  needs_llvm 22
  echo '{"grid": 1, "arguments": [{"size": 8, "contents": [3, 5]}, {"size": 8}]}' >launch.json
  # with_tags STATUS STORE LOAD: the function stores and loads one word under these two tags.
  with_tags() {
    kernel i32 '%r = call i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %p)' >in.ll
    cat >>in.ll <<EOF
define i32 @f(ptr addrspace(1) %x, ptr addrspace(1) %y) {
  store i32 7, ptr addrspace(1) %x, !tbaa !5
  %v = load i32, ptr addrspace(1) %y, !tbaa !6
  ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{$2}
!6 = !{$3}
EOF
    run "$1" amdgpu-reduce check --wrong-code in.ll --llvm 22 -mcpu=gfx90a --launch launch.json
  }
  with_tags -5 '!2, !2, i64 0' '!3, !3, i64 0'
  has "$output" "accesses memory as two types that !tbaa says do not alias"
  with_tags -5 '!4, !2, i64 0' '!4, !2, i64 4'
  with_tags -1 '!4, !2, i64 4' '!2, !2, i64 0'
  with_tags -1 '!1, !1, i64 0' '!3, !3, i64 0'
}

@test "code is not called right when what it stores has not been compared" {
  needs_llvm 22
  sign() { kernel i32 '%t = trunc i32 %a to i16' '%s = ashr i16 %t, 8' '%z = zext i16 %s to i32' '%r = add i32 %z, %b' "$@"; }
  sign | sed '/%o =/s/%out/@results/' >variable.ll
  echo '@results = addrspace(1) global [256 x i64] zeroinitializer' >>variable.ll
  run -5 amdgpu-reduce check --wrong-code variable.ll --llvm 22 -mcpu=gfx90a
  has "$output" "stores to a global variable, and only buffers are compared"
  sign '%key = mul i32 %a, 1234567' '%fits = icmp eq i32 %key, 987654321' 'br i1 %fits, label %on, label %end' \
    'end:' 'ret void' 'on:' >guarded.ll
  run -5 amdgpu-reduce check --wrong-code guarded.ll --llvm 22 -mcpu=gfx90a
  has "$output" "no generated launch that can be judged stores to a buffer"
}

@test "a sum or a narrowing that may be contracted is not held to its own rounding" {
  needs_llvm 22
  # is_open A B INSTRUCTION...: the instructions make %r of the floats %x and %y, which have these bits.
  is_open() {
    printf '{"grid": 1, "arguments": [{"size": 8, "contents": ["%s", "%s"]}, {"size": 8}]}' "$1" "$2" >launch.json
    kernel float '%x = bitcast i32 %a to float' '%y = bitcast i32 %b to float' "${@:3}" >in.ll
    run -5 amdgpu-reduce check --wrong-code in.ll --llvm 22 -mcpu=gfx90a --launch launch.json
    has "$output" "LLVM leaves open every value"
    sed -i 's/ contract / /' in.ll
    run -1 amdgpu-reduce check --wrong-code in.ll --llvm 22 -mcpu=gfx90a --launch launch.json
  }
  is_open 0x7f7fffff 0x7f7fffff '%t = fadd contract float %x, %x' '%r = fsub contract float %t, %y'
  is_open 0x33800000 0x3ff00000 '%t = fadd ninf contract float %x, 1.0' '%r = fmul ninf contract float %t, %y'
  is_open 0x3f800001 0x0 '%t = fptrunc nnan ninf contract float %x to half' '%r = fpext nnan ninf contract half %t to float'
  is_open 0x1 0x3ff00200 '%v = load double, ptr addrspace(1) %p' '%t = fptrunc contract double %v to float' \
    '%h = fptrunc contract float %t to half' '%r = fpext half %h to float'
}

@test "a store to an argument that is passed by reference is the fault of the IR" {
  needs_llvm 19
  printf '%s\n' 'target triple = "amdgcn-amd-amdhsa"' 'define amdgpu_kernel void @k(ptr addrspace(1) byref(i32) %given) {' \
    'store i32 0, ptr addrspace(1) %given' 'ret void' '}' >in.ll
  run -5 amdgpu-reduce check --wrong-code in.ll --llvm 19 -mcpu=gfx90a
  has "$output" "store i32 0, ptr addrspace(1) %given"
}
