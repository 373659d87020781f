# What all end-to-end tests share. `make check` sets BUILD_DIR; by hand it is the source tree.
# shellcheck shell=bash disable=SC2034

bats_require_minimum_version 1.5.0

SOURCE_DIR=$(realpath "$BATS_TEST_DIRNAME/../..")
BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR}
CRASH=$SOURCE_DIR/examples/crash.ll
CASES=$SOURCE_DIR/tests/cases
DATA=$SOURCE_DIR/tests/data
export PATH=$BUILD_DIR:$PATH LLVM_DISABLE_SYMBOLIZATION=1
# Only the LLVMs of the build, whatever else this machine has.
export AMDGPU_REDUCE_LLVM_PATH=

# Each test runs in an empty folder, with an empty TMPDIR.
setup() {
  export TMPDIR=$BATS_TEST_TMPDIR/tmp
  mkdir "$TMPDIR" "$BATS_TEST_TMPDIR/work"
  cd "$BATS_TEST_TMPDIR/work" || return
}

# The names of all engines, newest first. They come from the build and not from the program, so that
# a broken program cannot make a loop over them empty, or have a test skipped.
engines() {
  cut -f1 "$BUILD_DIR/engines/index" | sort -rV
}

# The names of all passes that users can choose, from the source for the same reason.
passes() {
  grep -v HIDDEN "$SOURCE_DIR/src/protocol/passes.def" | grep -oP '^PASS\(\w+, "\K[^"]+'
}

has_llvm() {
  engines | grep -q "^$1\."
}

# needs_llvm RELEASE...: skips the test without them.
needs_llvm() {
  local release
  for release; do
    has_llvm "$release" || skip "needs LLVM $release"
  done
}

# llvm_tool ENGINE_OR_RELEASE NAME: the path of that LLVM's llc, opt, FileCheck, ...
llvm_tool() {
  awk -F'\t' -v llvm="$1" -v tool="$2" \
    '$1 == llvm || index($1, llvm ".") == 1 { print $4 "/" tool; exit }' "$BUILD_DIR/engines/index"
}

# private_tool DIR [ENGINE]: a copy of the tool whose index has that LLVM alone, or none.
private_tool() {
  mkdir -p "$1/engines"
  cp "$BUILD_DIR/amdgpu-reduce" "$1"
  ln -s "$BUILD_DIR"/engines/{oracles,*.so,engine-*} "$1/engines"
  awk -F'\t' -v engine="${2:-}" '$1 == engine' "$BUILD_DIR/engines/index" >"$1/engines/index"
}

# linked_engine DIR ENGINE COMMANDS: in that copy, a script stands for a program linked to that LLVM.
linked_engine() {
  sed -i 's/[^\t]*$/linked/' "$1/engines/index"
  rm -f "$1/engines/engine-$2"
  printf '#!/bin/bash\n%s\n' "$3" >"$1/engines/engine-$2"
  chmod +x "$1/engines/engine-$2"
}

# What runs the engine of the build for that LLVM.
engine_command() {
  awk -F'\t' -v engine="$1" -v at="$BUILD_DIR/engines/engine" \
    '$1 == engine { print $6 == "linked" ? at "-" $1 : at "-launcher " $5 " " at ".so" }' "$BUILD_DIR/engines/index"
}

newest_tool() {
  llvm_tool "$(engines | head -n 1)" "$1"
}

# any_tool NAME: a tool that needs no certain release. A build tree may have only llc and opt.
any_tool() {
  local path
  for path in "$(newest_tool "$1")" "$(command -v "$1")" $(printf '%s\n' /usr/lib/llvm-*/bin/"$1" | sort -rV); do
    [[ -x $path ]] && echo "$path" && return
  done
}

# target_flags GPU [ENGINE]: as a RUN line for that LLVM, or for the newest, names the GPU.
target_flags() {
  local engine=${2:-$(engines | head -n 1)} number=${1#gfx}
  if ((${engine%%.*} < 24)); then
    echo "-mtriple=amdgcn-amd-amdhsa -mcpu=$1"
  else
    echo "-mtriple=amdgpu${number%??}.${number: -2}-amd-amdhsa"
  fi
}

# load_case NAME: sets case_file, case_llvm, case_flags (an array) and case_regex from cases.tsv.
load_case() {
  local flags
  IFS=$'\t' read -r _ case_file case_llvm flags case_regex < <(grep "^$1"$'\t' "$CASES/cases.tsv")
  case_file=$CASES/$case_file
  read -ra case_flags <<<"$flags"
}

case_names() {
  tail -n +2 "$CASES/cases.tsv" | cut -f1
}

# Those whose LLVM is here. It fails if there is none.
runnable_cases() {
  local name llvm
  tail -n +2 "$CASES/cases.tsv" | while IFS=$'\t' read -r name _ llvm _; do
    ! has_llvm "$llvm" || echo "$name"
  done | grep .
}

# A filter for a long loop over cases or passes. With CASE_STEP=N, a slow build takes only every Nth.
sampled() {
  sed -n "1~${CASE_STEP:-1}p"
}

# needs_cases COUNT: skips the test unless so many can run. Each is a bug of one release.
needs_cases() {
  (($(runnable_cases | wc -l) >= $1)) || skip "needs LLVM 19 or 22"
}

# llc_prints ENGINE FILE PERL_REGEX FLAG...: the real llc fails, with diagnostics that match.
llc_prints() {
  local printed
  if printed=$("$(llvm_tool "$1" llc)" "${@:4}" "$2" -o /dev/null 2>&1); then
    echo "llc compiles $2"
    return 1
  fi
  grep -qzP -- "$3" <<<"$printed" || { echo "$printed" && return 1; }
}

# has TEXT PART and lacks TEXT PART: unlike `! grep`, both fail the test, and show the text.
has() {
  [[ $1 == *"$2"* ]] || { printf 'missing: %s\nin: %s\n' "$2" "$1" && return 1; }
}

lacks() {
  [[ $1 != *"$2"* ]] || { printf 'unexpected: %s\nin: %s\n' "$2" "$1" && return 1; }
}

# shellcheck source=tests/retry.bash
source "$SOURCE_DIR/tests/retry.bash"

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
  retry 1200 0.05 "$@"
}
