#!/usr/bin/env bats
# Each file in tests/passes is named for a pass and holds its own oracle (KEEP lines) and its
# expected result (RESULT lines), both for FileCheck. Comment lines may add:
#   PASSES: the passes to run    OPTIONS: more options
#   INPUT: a module to use in the place of its own    SINCE: the first release that it suits

# shellcheck disable=SC2154 # load_case sets the case_ variables

load common

directive() {
  sed -n "s/^; $2: //p" "$1"
}

check_pass() {
  local engine=$1 file=$2 name passes input since options
  name=$(basename "$file")
  passes=$(directive "$file" PASSES)
  input=$(directive "$file" INPUT)
  since=$(directive "$file" SINCE)
  read -ra options <<<"$(directive "$file" OPTIONS)"
  ((${engine%%.*} >= ${since:-0})) || return 0
  amdgpu-reduce -q --strict --llvm "$engine" --passes "${passes:-${name%%.*}}" "${options[@]}" \
    --test "$FILECHECK" --test-arg "$file" --test-arg --check-prefix=KEEP --test-arg --input-file \
    "$(dirname "$file")/${input:-$name}" -o result.ll &&
    tail -n +3 result.ll | "$FILECHECK" "$file" --check-prefix=RESULT
}

@test "each pass does what its file says, on every LLVM" {
  FILECHECK=$(any_tool FileCheck) || skip "needs FileCheck"
  local failed=()
  for engine in $(engines); do
    for file in "$SOURCE_DIR"/tests/passes/*.ll; do
      check_pass "$engine" "$file" || failed+=("$engine:$(basename "$file")")
    done
  done
  echo "failed: ${failed[*]}"
  ((${#failed[@]} == 0))
}

@test "every pass has such a file, and --list-passes names it" {
  diff <(passes) <(amdgpu-reduce --list-passes | cut -d' ' -f1)
  for pass in $(passes); do
    [[ -e $SOURCE_DIR/tests/passes/$pass.ll || -e $SOURCE_DIR/tests/passes/mir/$pass.mir ]]
  done
}

# A crash takes other paths than a script: guards, clues from the diagnostics, and reused children.
@test "each pass alone keeps a real crash, with a strong signature and with a weak one" {
  needs_cases 2
  local weak strong
  for name in $(runnable_cases); do
    load_case "$name"
    if amdgpu-reduce check -q "$case_file" --llvm "$case_llvm" --json - -- "${case_flags[@]}" | jq -e .failure.weak; then
      weak=${weak:-$name}
    else
      strong=${strong:-$name}
    fi
    [[ ! $weak || ! $strong ]] || break
  done
  [[ $weak && $strong ]]
  for name in "$weak" "$strong"; do
    load_case "$name"
    for pass in $(passes | sampled); do
      echo "$name $pass"
      run -0 amdgpu-reduce -v --strict --passes "$pass" "$case_file" --llvm "$case_llvm" -o result.ll -- "${case_flags[@]}"
      lacks "$output" "did not confirm"
      llc_prints "$case_llvm" result.ll "$case_regex" "${case_flags[@]}"
    done
  done
}

@test "random edits never crash and are rarely invalid, on every LLVM" {
  printf 'define void @f%d() {\n  ret void\n}\n' {1..40} >many.ll
  for engine in $(engines); do
    stress=$(llvm_tool "$engine" llvm-stress)
    [[ -x $stress ]] || stress=$(any_tool llvm-stress) || skip "needs llvm-stress"
    for seed in 1 2; do
      "$stress" -seed "$seed" -size 60 -o "stress-$seed.ll"
    done
    run -0 "$BUILD_DIR/tests/tools/random_edits" "$BUILD_DIR/engines" "$engine" 1 stress-*.ll \
      "$DATA"/{modules,newest}/*.ll "$CRASH" "$CASES"/{kernel-calls-kernel,libcall-fp128-multiply}.ll \
      "$SOURCE_DIR"/tests/passes/{tidy,type-names,inline}.ll many.ll
    lacks "$output" unused
  done
}

@test "calls that make demands on their function give no invalid candidate" {
  needs_llvm 22
  for pair in musttail:musttail 'blockaddress:blockaddress(' 'cs-chain:call .*cs.chain'; do
    amdgpu-reduce -q "$DATA/modules/${pair%%:*}.ll" --llvm 22 --strict --test grep --test-arg -q --test-arg "${pair#*:}" -o out.ll
  done
}

@test "--skip-passes leaves a pass out, also from within tidy" {
  run -0 amdgpu-reduce -q "$CRASH" --skip-passes names -o -
  has "$output" "@render("
  run -0 amdgpu-reduce -q "$CRASH" --passes flags --json - -o result.ll
  [[ $(jq -r '[.passes[].name] | join(" ")' <<<"$output") == "reprint flags" ]]
}
