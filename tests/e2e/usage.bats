#!/usr/bin/env bats
# Bad usage and bad input get one clear message and status 2.

load common

# refuses MESSAGE ARGUMENT...
refuses() {
  run -2 amdgpu-reduce "${@:2}"
  has "$output" "$1"
  [[ $(grep -c '^amdgpu-reduce: ' <<<"$output") == 1 ]]
  [[ -z $(find . -name '*.reduced.ll') ]]
}

@test "an input that is missing, empty, truncated, invalid or for another target" {
  refuses "no input"
  refuses "absent.ll: No such file" absent.ll
  : >empty.ll
  refuses "empty" empty.ll
  head -c 1500 "$CRASH" >cut.ll
  refuses "cut.ll:3" cut.ll
  "$(newest_tool opt)" "$CRASH" -o - | head -c 900 >cut.bc
  refuses "cut.bc: " cut.bc
  printf 'define i32 @f() {\n  %%a = add i32 %%a, 1\n  ret i32 %%a\n}\n' >invalid.ll
  refuses "invalid IR: Only PHI nodes may reference their own value" invalid.ll
  # With this flag LLVM's parser aborts on invalid IR; that is still no compiler failure.
  printf '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n' >>invalid.ll
  refuses "Only PHI nodes may reference their own value" invalid.ll
  printf 'target triple = "x86_64-linux-gnu"\ndefine void @f() {\n  ret void\n}\n' >x86.ll
  refuses "not AMDGPU" x86.ll
  printf 'define void @f() {\n  ret i33 oops\n}\n' >typo.ll
  refuses "typo.ll:2:11: error:" check typo.ll
}

@test "an unknown option, flag, GPU, feature, release, oracle or pass" {
  refuses "unknown option --frobnicate" "$CRASH" --frobnicate
  refuses "llc's own flags go after --" "$CRASH" -verify-machineinstrs
  refuses "unknown llc flag -no-such-flag" "$CRASH" -- -no-such-flag
  refuses "bad value" "$CRASH" -- -amdgpu-unroll-threshold-private=many
  refuses "bad value in -O7" "$CRASH" -O7
  refuses "unknown GPU 'gfx9000'" "$CRASH" -mcpu=gfx9000
  refuses "unknown target feature '+wings'" "$CRASH" -mattr=+wings
  refuses "LLVM 3 was not found;" "$CRASH" --llvm 3
  refuses "cannot-select" "$CRASH" --oracle canot-select
  refuses "unknown pass 'shred'" "$CRASH" --passes names,shred
  refuses "-passes: " "$CRASH" -- opt -passes=no-such-pass
  refuses "is not an option of check" check "$CRASH" --all
}

@test "a bad value" {
  refuses "regular expression" "$CRASH" --regex '('
  refuses "regular expression" "$CRASH" --output-regex '['
  refuses "--jobs takes a whole number" "$CRASH" -j 0
  refuses "--timeout takes a positive number" "$CRASH" --timeout 1,5
  refuses "needs a value" "$CRASH" -o
  touch plain.sh
  refuses "not executable" "$CRASH" --test plain.sh
  chmod +x plain.sh
  refuses "must start with a line such as #!/bin/sh" "$CRASH" --test plain.sh
  printf '#!/bin/sh\r\ntrue\r\n' >plain.sh
  refuses "Windows line ends" "$CRASH" --test plain.sh
  refuses "write [0-9]" "$CRASH" --regex 'f\d+'
}

@test "an unset shell variable never chooses a compiler in silence" {
  for option in good llvm also log test oracle output json report; do
    refuses "the value of --$option is empty" "$CRASH" "--$option" ""
  done
  refuses "the value of --output is empty" triage "$CRASH" -o ""
  run -0 amdgpu-reduce check "$CRASH" --regex "" --clang "" -mcpu=gfx900
}

@test "an output that cannot be written, or is the input, which never changes" {
  cp "$CRASH" input.ll
  ln -s input.ll link.ll
  refuses "cannot write absent/out.ll" input.ll -o absent/out.ll
  refuses "names a folder" input.ll -o .
  refuses "is the input itself" input.ll -o ./input.ll
  refuses "is the input itself" input.ll -o link.ll
  refuses "is the input itself" input.ll --json input.ll
  refuses "cannot both go to standard output" input.ll -o - --json -
  echo 'kind = cannot-select' >mine.oracle
  refuses "is the input itself" input.ll --oracle mine.oracle -o mine.oracle
  echo precious >both
  refuses "cannot both go to both" input.ll -o both --json both
  [[ $(cat both) == precious ]]
  amdgpu-reduce -q input.ll
  cmp input.ll "$CRASH"
}

@test "an input that compiles is status 1, and --json says so" {
  sed 's/llvm\.sin/llvm.fabs/' "$CRASH" >healthy.ll
  run -1 amdgpu-reduce healthy.ll --json facts.json
  [[ $(grep -c ': compiles$' <<<"$output") == $(engines | wc -l) ]]
  [[ $(jq -r .status facts.json) == no-failure && ! -e healthy.reduced.ll ]]
  run -2 amdgpu-reduce absent.ll --json facts.json
  jq -e '.status == "error" and (.message | test("absent.ll"))' facts.json
}

@test "options may stand anywhere, and flags before -- replace those of the RUN line" {
  run -0 amdgpu-reduce -mcpu gfx1030 -j1 check -O0 "$CRASH" --oracle=cannot-select
  has "$output" "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O0"
  has "$output" "function:  render"
}

@test "the lists have one item a line, its name first" {
  run -0 amdgpu-reduce --list-oracles
  for name in cannot-select legalize translate register-bank call-lowering register-allocation \
    machine-verifier ir-verifier assertion segfault error hang crash; do
    grep -q "^$name " <<<"$output"
  done
  amdgpu-reduce --list-gpus | grep -qx gfx900
  amdgpu-reduce --version | grep -qx 'amdgpu-reduce [0-9.]*'
  run -0 amdgpu-reduce --help
  [[ $(wc -L <<<"$output") -le 80 ]]
  while read -r name prefix _; do
    amdgpu-reduce check -q "$CRASH" --llvm "$name"
    amdgpu-reduce check -q "$CRASH" --llvm "$prefix"
  done < <(amdgpu-reduce --list-llvm)
}

@test "a file's name cannot control the terminal or pass for a CI command" {
  run -2 amdgpu-reduce $'\033[2Jx\n::error::y.ll'
  lacks "$output" $'\033'
  lacks "$output" $'\n::'
}

@test "--llvm and llc-N must agree" {
  needs_llvm 19 22
  refuses "name different releases" "$CRASH" --llvm 19 -- llc-22
}

@test "opaque pointers on LLVM 14 get a hint" {
  needs_llvm 14
  refuses $'^\n  | The type `ptr` needs LLVM 15 or later' "$DATA/modules/two-bugs.ll" --llvm 14
}

@test "a pass that does not apply to the input is pointed out" {
  run -0 amdgpu-reduce "$CRASH" --passes functions,liveins
  has "$output" "note: the pass liveins does not apply to IR"
  lacks "$output" "the pass functions"
  run -0 amdgpu-reduce "$CRASH" --skip-passes keys
  has "$output" "note: the pass keys does not apply to IR"
}

@test "every -mattr of the command line counts, as it does for llc" {
  run -0 amdgpu-reduce check "$CRASH" -mattr=+xnack -mattr -dpp
  has "$output" "-mcpu=gfx900 -mattr=+xnack,-dpp"
  run -0 amdgpu-reduce check "$CRASH" -mattr=+xnack -- -mcpu=gfx900 -mattr=-dpp
  has "$output" "-mattr=+xnack,-dpp"
}

@test "list-gpus asks the llc that the user has named" {
  needs_llvm 14 22
  printf '#!/bin/sh\nexec %s "$@"\n' "$(llvm_tool 14 llc)" >wrapper
  chmod +x wrapper
  for program in llc-14 ./wrapper; do
    run -0 amdgpu-reduce --list-gpus -- "$program"
    has "$output" gfx1030
    lacks "$output" gfx1100
  done
}

@test "an input that is turned down is named in a plain sentence" {
  needs_llvm 22
  printf '%s\n' 'target triple = "amdgcn-amd-amdhsa"' 'define amdgpu_kernel void @k(ptr addrspace(1) %p) {' \
    'store i32 1, ptr addrspace(1) %p' 'ret void' '}' >right.ll
  echo '{"kernel": "k", "grid": [1], "arguments": [{"size": 4}]}' >launch.json
  run -1 amdgpu-reduce right.ll --wrong-code --llvm 22 -mcpu=gfx90a --launch launch.json
  [[ ${lines[0]} == "amdgpu-reduce: right.ll shows no wrong code" ]]
  sed -i 's/\[1\]/[1.0]/' launch.json
  run -2 amdgpu-reduce right.ll --wrong-code --launch launch.json
  has "$output" "the grid must list up to three integers"
}
