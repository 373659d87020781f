#!/usr/bin/env bats
# check --matrix: where an input fails.
# shellcheck disable=SC2154

load common
load report

# Reduces a case, and has the real llc of each release repeat every cell.
check_every_cell() {
  load_case "$1"
  needs_llvm "$case_llvm"
  amdgpu-reduce -q "$case_file" --llvm "$case_llvm" --report bug -- "${case_flags[@]}"
  # shellcheck disable=SC2016
  sed -n '/^```llvm/,/^```$/{/^```/!p}' bug/report.md >module.ll
  local -A llc
  local llvm cells
  for llvm in $(engines); do
    llc[$llvm]=$(llvm_tool "$llvm" llc)
    [[ -x ${llc[$llvm]} ]] || skip "needs the llc of LLVM $llvm"
  done
  jq -r '.matrix.cells[] | [.llvm, .outcome] + .command[1:] | join(" ")' bug/result.json >cells
  # In a shell of its own, as bats traces every command of this one.
  export -f outcome_is
  for llvm in "${!llc[@]}"; do
    # shellcheck disable=SC2016
    grep "^$llvm " cells | xargs -P 2 -L 1 bash -c 'outcome_is "$3" "$0" module.ll "$1" "${@:4}"' \
      "${llc[$llvm]}" "$case_regex"
  done
  cells=$(wc -l <cells)
  ((cells >= 8 * $(engines | wc -l)))
  grep -q ' same ' cells
}

# bats test_tags=threads
@test "every cell is what the real llc does: a GlobalISel failure" {
  check_every_cell gisel-legalize-vector-reduce-fmax
}

@test "every cell is what the real llc does: a segfault in one wave size" {
  check_every_cell segv-peephole-sdwa-ballot-or
  has "$(jq -r .matrix.summary bug/result.json)" "-O2 but not -O0, wave32 (another failure with wave64), on gfx1030;"
}

@test "every cell is what the real llc does: R600, which has no GlobalISel" {
  check_every_cell select-fpclass-r600
  [[ $(jq -c '[.matrix.cells[].gpu] | unique' bug/result.json) == '["cayman","cypress","r600","rv770"]' ]]
  lacks "$(cat bug/report.md)" GlobalISel
}

# bats test_tags=threads
@test "it finds the flags for an input that came without any" {
  needs_llvm 19 22
  write_extending_load in.ll
  run -1 amdgpu-reduce check in.ll
  run -0 amdgpu-reduce check --matrix in.ll --json facts.json
  has "$output" "GlobalISel only, every GPU tried from gfx7 on; fails on LLVM "
  has "$output" "compiles on 22"
  has "$output" "| SelectionDAG -O0 | SelectionDAG -O2 | GlobalISel -O0 "
  [[ $(jq -r .status facts.json) == fails ]]
  mapfile -t flags < <(jq -r '.command[1:][]' facts.json)
  llc_prints "$(jq -r .llvm facts.json)" in.ll 'cannot select.*G_SEXTLOAD' "${flags[@]}"
}

@test "without a cell that fails as asked, the status is 1 and the table is still shown" {
  run -1 amdgpu-reduce check --matrix "$CRASH" --oracle segfault
  has "$output" "No combination shows the failure."
  has "$output" "another failure"
}

@test "each row's GPU applies, whatever the functions of a bitcode file say" {
  needs_llvm 22
  cat >in.ll <<'END'
target triple = "amdgcn-amd-amdhsa"
define i32 @f(ptr %p) #0 {
  %v = load i32, ptr %p
  ret i32 %v
}
attributes #0 = { "target-cpu"="gfx600" "target-features"="+wavefrontsize64" }
END
  "$(llvm_tool 22 llvm-as)" in.ll -o in.bc
  run -0 amdgpu-reduce check --matrix in.bc --json facts.json
  has "$output" "SelectionDAG (another failure with GlobalISel), on gfx600;"
  has "$output" "attributes were removed"
  [[ $(jq -c '[.matrix.cells[] | select(.gpu == "gfx900" and .llvm >= "22") | .outcome] | unique' \
    facts.json) == '["compiles"]' ]]
}

@test "GPUs come from each release's own list" {
  needs_llvm 14 22
  amdgpu-reduce check --matrix "$CRASH" --json - >facts.json
  gpus() { jq -r "[.matrix.cells[] | select(.llvm | startswith(\"$1.\")) | .gpu] | unique | join(\" \")" facts.json; }
  [[ $(gpus 14) == "gfx1030 gfx600 gfx700 gfx803 gfx900 gfx908 gfx90a" ]]
  has "$(gpus 22)" "gfx1100 gfx1200 "
  has "$(gpus 22)" gfx942
}

# bats test_tags=slow
@test "a cell that hangs is called so, and ends its column" {
  write_slow_llc llc -global-isel
  run -0 amdgpu-reduce check --matrix "$CRASH" --json facts.json -- ./llc -mcpu=gfx900
  has "$output" "(own build)"
  has "$output" hangs
  has "$output" "not tried"
  [[ $(jq '[.matrix.cells[] | select(.outcome == "timed-out")] | length' facts.json) == 2 ]]
}
