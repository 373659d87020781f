#!/usr/bin/env bats
# Real crashes in, small reproducers out.
# shellcheck disable=SC2154 # load_case sets the case_ variables

load common

body() {
  grep -c '^  [^ ]' "$1"
}

@test "the example comes down to its sine, on every LLVM" {
  for engine in $(engines); do
    run -0 amdgpu-reduce "$CRASH" --oracle cannot-select --llvm "$engine"
    has "$output" "Reduced 51 instructions to 2"
    diff - crash.reduced.ll <<EOF
; RUN: llc $(target_flags gfx900 "$engine") < %s
; LLVM $(jq -r .llvm < <(amdgpu-reduce check -q "$CRASH" --llvm "$engine" --json -)): cannot select: fsin f64

define double @func(double %val) {
  %call = call double @llvm.sin.f64(double %val)
  ret double %call
}

declare double @llvm.sin.f64(double)
EOF
  done
}

@test "each real crash gives a small, clean result on which llc fails alike" {
  needs_cases 1
  local tried=0
  while IFS=$'\t' read -r name most; do
    load_case "$name"
    has_llvm "$case_llvm" || continue
    echo "$name"
    rm -f result.ll
    run -0 amdgpu-reduce -v --strict "$case_file" --llvm "$case_llvm" -o result.ll --json facts.json -- "${case_flags[@]}"
    lacks "$output" "did not confirm"
    llc_prints "$case_llvm" result.ll "$case_regex" "${case_flags[@]}"
    read -ra run_flags < <(sed -n '1s/^; RUN: llc \(.*\) < %s$/\1/p' result.ll)
    llc_prints "$case_llvm" result.ll "$case_regex" "${run_flags[@]}"
    jq -e ".status == \"reduced\" and .confirmed and .output.instructions <= $most" facts.json
    run -1 grep -E '\b(undef|poison|null|source_filename|datalayout|preds|Function Attrs)\b' result.ll
    tried=$((tried + 1))
  done < <(tail -n +2 "$CASES/sizes.tsv")
  ((tried > 0))
}

@test "the result is the same for any -j, and when it is reduced again" {
  needs_cases 1
  names=$(runnable_cases | sampled)
  for name in $names; do
    load_case "$name"
    for jobs in 1 2 16; do
      amdgpu-reduce -q "$case_file" --llvm "$case_llvm" -j "$jobs" -o "$jobs.ll" -- "${case_flags[@]}"
    done
    amdgpu-reduce -q 1.ll -o again.ll
    diff 1.ll 2.ll
    diff 1.ll 16.ll
    diff 1.ll again.ll
  done
}

@test "the verdicts are the same with and without shortcuts" {
  needs_cases 1
  names=$(runnable_cases | sampled)
  for name in $names; do
    load_case "$name"
    echo "$name"
    "$BUILD_DIR/tests/tools/shortcut_verdicts" "$BUILD_DIR/engines" "$case_llvm" "$case_file" "${case_flags[@]}"
  done
}

@test "the result is the same with and without shortcuts" {
  needs_cases 1
  names=$(runnable_cases | sed -n '1~3p')
  for name in $names; do
    load_case "$name"
    echo "$name"
    amdgpu-reduce -q "$case_file" --llvm "$case_llvm" -o with.ll -- "${case_flags[@]}"
    amdgpu-reduce -q "$case_file" --llvm "$case_llvm" -o without.ll --no-shortcuts -- "${case_flags[@]}"
    diff with.ll without.ll
  done
}

@test "bitcode, gzip and standard input give the same result, and can be written" {
  "$(newest_tool opt)" "$CRASH" -o crash.bc
  gzip -k crash.bc
  gzip -c "$CRASH" >text.gz
  flags=(-q -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900)
  amdgpu-reduce "$CRASH" -o text.ll "${flags[@]}"
  for input in crash.bc crash.bc.gz text.gz; do
    amdgpu-reduce "$input" -o - "${flags[@]}" | diff - text.ll
  done
  amdgpu-reduce - "${flags[@]}" <crash.bc
  diff stdin.reduced.ll text.ll
  amdgpu-reduce "$CRASH" -o out.ll.gz "${flags[@]}"
  zcat out.ll.gz | diff - text.ll
  amdgpu-reduce "$CRASH" -o out.bc "${flags[@]}"
  [[ $(head -c 2 out.bc) == BC ]]
  llc_prints "$(engines | head -n 1)" out.bc 'Cannot select.*fsin' "${flags[@]:2}"
}

@test "IR pasted from a browser or a terminal, or saved on Windows gives the same result" {
  amdgpu-reduce -q "$CRASH" -o clean.ll
  { printf '\xef\xbb\xbf' && sed 's/ /\xc2\xa0/g; s/$/\r/' "$CRASH"; } >pasted.ll
  amdgpu-reduce -q pasted.ll -o - | diff - clean.ll
  sed 's/define\|call/\x1b[01;31m\x1b[K&\x1b[m\x1b[K/' "$CRASH" >coloured.ll
  amdgpu-reduce -q coloured.ll -o - | diff - clean.ll
}

@test "the triple and the GPU leave the module only when the flags supply them" {
  sed '/^; RUN/d; s/^attributes #0 = {/& "target-cpu"="gfx908"/' "$CRASH" >own.ll
  run -0 amdgpu-reduce own.ll -o - -mcpu=gfx900
  has "$output" '"target-cpu"="gfx908" overrides -mcpu=gfx900'
  has "$output" '{ "target-cpu"="gfx908" }'
  has "$output" 'target triple = "amdgcn-amd-amdhsa"'
  has "$output" '; RUN: llc -mtriple=amdg'
  run -0 amdgpu-reduce -q own.ll -o - -mcpu=gfx908 -mtriple=amdgcn-amd-amdhsa
  lacks "$output" target-cpu
  lacks "$output" 'target triple'
}

@test "with no triple anywhere, it is amdgcn-amd-amdhsa" {
  sed '/^; RUN/d; /^target triple/d' "$CRASH" >bare.ll
  run -0 amdgpu-reduce bare.ll -o -
  has "$output" 'and no flags: llc -mtriple=amdgcn-amd-amdhsa'
  has "$output" 'target triple = "amdgcn-amd-amdhsa"'
}

@test "without --llvm it finds a release that fails, or says what each did" {
  needs_llvm 19 22
  run -0 amdgpu-reduce "$DATA/modules/two-bugs.ll" --oracle cannot-select --match G_SEXTLOAD
  has "$output" "Using LLVM 19."
  [[ $(body two-bugs.reduced.ll) == 3 ]]
  cp two-bugs.reduced.ll earlier.ll
  run -1 amdgpu-reduce "$DATA/modules/two-bugs.ll" --oracle cannot-select --llvm 22
  has "$output" "LLVM 22."
  has "$output" "compiles"
  cmp two-bugs.reduced.ll earlier.ll
}

@test "words must match in order, and a number only right after its word" {
  needs_llvm 14
  run -0 amdgpu-reduce "$SOURCE_DIR/examples/private-atomic.ll" --oracle "AtomicLoadAdd addrspace 5"
  [[ $(body private-atomic.reduced.ll) == 2 ]]
  run -1 amdgpu-reduce "$SOURCE_DIR/examples/private-atomic.ll" --oracle "AtomicLoadAdd addrspace 1"
  has "$output" 'does not match the words "AtomicLoadAdd addrspace 1"'
  has "$output" "addrspace 5)>"
}

@test "--regex, --reject and an oracle file hold for the result too" {
  run -0 amdgpu-reduce -q "$CRASH" --regex 'In function: render' -o -
  has "$output" "@render("
  run -1 amdgpu-reduce "$CRASH" --reject 'f(sin|cos)'
  run -1 amdgpu-reduce "$CRASH" --oracle segfault
  printf 'kind = cannot-select\r\nmatch = function render\r\n' >mine.oracle
  run -0 amdgpu-reduce -q "$CRASH" --oracle mine.oracle -o -
  has "$output" "@render("
}

@test "--match reaches a hidden failure, and --all gives each its result" {
  needs_llvm 19
  run -1 amdgpu-reduce check "$DATA/modules/two-bugs.ll" --llvm 19 --match G_ZEXTLOAD
  run -0 amdgpu-reduce -q "$DATA/modules/two-bugs.ll" --llvm 19 --match G_ZEXTLOAD -o -
  has "$output" "= zext i"
  run -0 amdgpu-reduce -q "$DATA/modules/two-bugs.ll" --llvm 19 --all --json -
  [[ $(jq -r '[.results[].output.path] | join(" ")' <<<"$output") == "two-bugs.reduced.1.ll two-bugs.reduced.2.ll" ]]
  grep G_SEXTLOAD two-bugs.reduced.1.ll
  grep G_ZEXTLOAD two-bugs.reduced.2.ll
}

@test "--json has the facts, and the id is that of the bug" {
  amdgpu-reduce -q "$CRASH" --json reduce.json
  jq -e --arg bytes "$(wc -c <crash.reduced.ll)" '
    .version == 1 and .status == "reduced" and .failure.kind == "cannot-select" and
    .command == ["llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"] and .failure.weak == false and
    .input.functions == 2 and .input.instructions == 51 and .output.instructions == 2 and
    .output.bytes == ($bytes | tonumber) and .tests == ([.passes[].tests] | add) + 1 and
    (.failure.pass | test("Instruction Selection")) and .time.search > 0' reduce.json
  for engine in $(engines); do
    amdgpu-reduce check -q crash.reduced.ll --llvm "$engine" --json - |
      jq -e --slurpfile first reduce.json '.status == "fails" and .failure.id == $first[0].failure.id'
  done
}

@test "--anonymize leaves no word of the input, or says which the failure needs" {
  run -0 amdgpu-reduce "$DATA/modules/debug.ll" --anonymize --skip-passes suspects,tidy,names -o result.ll --json facts.json
  has "$output" "No name or string of the input is left."
  run -1 grep -iE 'wages|payroll|hours|someone|money|bonus|overtime' result.ll facts.json
  run -0 amdgpu-reduce "$DATA/modules/debug.ll" --anonymize --match "function wages" -o result.ll --json facts.json
  has "$output" $'need these names and strings of the input:\n  | wages\n'
  [[ $(jq -c .kept_words facts.json) == '["wages"]' ]]
  # Even where the debug information has to stay.
  run -0 amdgpu-reduce "$DATA/modules/debug.ll" --anonymize --test grep --test-arg -q --test-arg DILocalVariable -o result.ll
  run -1 grep -iE 'wages|payroll|hours|someone|money|bonus|overtime|00112233' result.ll
}

@test "a string in the result cannot become a line for lit" {
  cat >hostile.ll <<'EOF'
define double @"RUN: touch pwned END."(double %x) {
  %y = call double @llvm.sin.f64(double %x)
  ret double %y
}
declare double @llvm.sin.f64(double)
EOF
  amdgpu-reduce -q hostile.ll --match "touch pwned" -o result.ll
  [[ $(grep -c 'RUN:\|END\.' result.ll) == 1 ]]
  amdgpu-reduce check -q result.ll --regex 'RUN: touch pwned END\.'
}

@test "-q is silent, -v names the passes, and a terminal sees the result" {
  run -0 amdgpu-reduce -q "$CRASH"
  [[ -z $output ]]
  run -0 amdgpu-reduce -v "$CRASH"
  has "$output" "suspects"
  has "$output" "idle"
  lacks "$output" "define"
  run -0 env TERM=xterm script -qec "amdgpu-reduce $(printf %q "$CRASH")" /dev/null
  has "$output" "define double @func"
  has "$output" $'\033[2m'
  run -0 env TERM=xterm NO_COLOR=1 script -qec "amdgpu-reduce $(printf %q "$CRASH")" /dev/null
  lacks "$output" $'\033[2m'
}

@test "--anonymize also lists a flag whose value could be a name" {
  run -0 amdgpu-reduce "$CRASH" --anonymize -- -mcpu=gfx900 -filter-print-funcs=render
  has "$output" $'\n  | -filter-print-funcs=render\n'
}

# bats test_tags=slow
@test "--all gives each reduction the whole time limit, and mentions a result of an earlier run" {
  needs_llvm 19
  # Every test takes a second, so the first reduction uses all its time.
  # shellcheck disable=SC2016
  printf '#!/bin/sh\ntest "$1" = --version || sleep 1\nexec %q "$@"\n' "$(llvm_tool 19 llc)" >slow-llc
  chmod +x slow-llc
  touch result.3.ll
  run -0 amdgpu-reduce "$DATA/modules/two-bugs.ll" --all --time-limit 5 -j 4 -o result.ll --json facts.json \
    -- ./slow-llc -global-isel -mcpu=gfx1030
  has "$output" "result.3.ll is left from an earlier run"
  jq -e '(.results | length == 2) and .results[1].tests > 1' facts.json
}

@test "a block comment before the header does not hide the triple" {
  needs_llvm 22
  { printf '/* two\nlines */\ttarget triple = "amdgcn--amdpal"\n' && sed '/^; RUN/d; /^target/d' "$CRASH"; } >commented.ll
  run -0 amdgpu-reduce commented.ll --llvm 22 -o -
  has "$output" "RUN: llc -mtriple=amdgcn-unknown-amdpal <"
}

@test "few descriptors mean fewer workers, not a poorer result" {
  amdgpu-reduce -q "$CRASH" --skip-passes suspects -o plenty.ll
  (ulimit -n 64 && amdgpu-reduce -q "$CRASH" --skip-passes suspects -j 32 -o few.ll)
  diff plenty.ll few.ll
}

@test "a segfault whose stack cannot be walked is no stack overflow" {
  needs_llvm 22
  printf 'define void @f() {\n  ret void\n}\n' >pal.ll
  run -0 amdgpu-reduce -v pal.ll --llvm 22 -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx803 -O1 -filetype=obj
  has "$output" "Failure: segfault in CallGraph Pass Manager"
  lacks "$output" "did not confirm"
}

# store_as_released ID KIND: leaves the one failure of ./triage as a record of release 1.0. Its key
# depends on the installed library, so it is no file of data/released.
store_as_released() {
  jq -c --arg id "$1" --arg kind "$2" 'select(.examined) | del(.compiler)
    | .failure += {id: $id, kind: $kind}' triage/journal/*.jsonl | head -n 1 >stored.jsonl
  rm triage/journal/*.jsonl
  mv stored.jsonl triage/journal
}

@test "triage corrects a stored stack overflow, and keeps the work where an id holds" {
  needs_llvm 22
  printf 'define void @f() {\n  ret void\n}\n' >pal.ll
  flags=(--llvm 22 -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx803 -O1 -filetype=obj)
  amdgpu-reduce triage pal.ll "${flags[@]}"
  store_as_released 2e031c684c7d stack-overflow
  echo '{"failures": [{"id": "51b25dea5f52", "signature_id": "2e031c684c7d"}]}' >known.json
  run -4 amdgpu-reduce triage pal.ll --known known.json "${flags[@]}"
  has "$output" "examined 1 "
  jq -e '[.failures[].kind] == ["segfault"]' triage/summary.json

  # The first run reduces under a key that names no build. The second finds that reduction.
  for reduced in 1 0; do
    jq -c 'select(.reduced)' triage/journal/*.jsonl >reductions
    store_as_released 00e8b96e10ec segfault
    mv reductions triage/journal/reductions.jsonl
    run -0 amdgpu-reduce triage pal.ll "${flags[@]}"
    has "$output" "examined 1 and reduced $reduced"
  done
  run -0 amdgpu-reduce triage pal.ll "${flags[@]}"
  has "$output" "examined 0 and reduced 0"
}

@test "--all says in its JSON that a later result could not be written" {
  needs_llvm 22
  { cat "$CRASH" && printf 'define fp128 @later(fp128 %%x) {\n  %%y = fmul fp128 %%x, %%x\n  ret fp128 %%y\n}\n'; } >two.ll
  mkdir out.2.ll
  run -2 amdgpu-reduce two.ll --all --llvm 22 -o out.ll --json facts.json
  jq -e '.status == "error" and (.message | contains("out.2.ll")) and .results[0].status == "reduced"' facts.json
}

@test "a call keeps the attributes of its variadic arguments when its callee loses an argument" {
  cat >in.ll <<'END'
define void @callee(i64 %unused, ...) {
  ret void
}
define void @caller(i8 %byte) {
  call void (i64, ...) @callee(i64 0, i8 signext %byte)
  ret void
}
END
  amdgpu-reduce -q in.ll --passes arguments --test "$(command -v grep)" --test-arg 'call .*i8' -o out.ll
  lacks "$(cat out.ll)" i64
  has "$(cat out.ll)" "(i8 signext"
}
