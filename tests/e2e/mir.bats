#!/usr/bin/env bats
# MIR as the input. The cases are llc's own prints of those in tests/cases, before the pass that fails.
# shellcheck disable=SC2016

load common
load report

# dump_case NAME: writes in.mir, and sets llvm, llc, flags, target and regex from mir.tsv.
dump_case() {
  local file words
  IFS=$'\t' read -r _ file llvm words regex < <(grep "^$1"$'\t' "$CASES/mir.tsv")
  needs_llvm "$llvm"
  llc=$(llvm_tool "$llvm" llc)
  read -ra flags <<<"$words"
  target=("${flags[@]:0:2}")
  "$llc" "${flags[@]/#-run-pass/-stop-before}" "$CASES/$file" -o in.mir
}

reduce_case() {
  amdgpu-reduce --llvm "$llvm" "$@" -- "${flags[@]}"
}

body() {
  sed -n '/^body:/,/^\.\.\./p' "$1" | grep -E '^ {4}' | grep -vE 'liveins:|successors:'
}

# A copy that no GPU can make, in any release.
write_illegal_copy() {
  cat <<END
---
name: secret_shade
tracksRegLiveness: true
body: |
  bb.0:
    liveins: \$vgpr0, \$vgpr1
    \$vgpr2 = V_AND_B32_e32 \$vgpr0, \$vgpr1, implicit \$exec
    \$sgpr0 = COPY \$vgpr2
    S_ENDPGM 0, implicit \$sgpr0
...
END
}

# The pass has another name in trunk.
expansion() {
  local engine=${1:-$(engines | head -n 1)}
  ((${engine%%.*} < 24)) && echo postrapseudos || echo post-ra-pseudos
}

@test "each pass does to MIR what its file says, on the oldest and the newest LLVM" {
  FILECHECK=$(any_tool FileCheck) || skip "needs FileCheck"
  local failed=()
  for engine in $(engines | sed -n '1p;$p' | uniq); do
    for file in "$SOURCE_DIR"/tests/passes/mir/*.mir; do
      amdgpu-reduce -q --llvm "$engine" -mcpu=gfx900 --passes "$(basename "$file" .mir)" --test "$FILECHECK" \
        --test-arg "$file" --test-arg --check-prefix=KEEP --test-arg --input-file "$file" -o result.mir &&
        tail -n +3 result.mir | "$FILECHECK" "$file" --check-prefix=RESULT || failed+=("$engine:$(basename "$file")")
    done
  done
  echo "failed: ${failed[*]}"
  ((${#failed[@]} == 0))
}

@test "llc's own prints come down to a few valid instructions, and few candidates are invalid" {
  needs_llvm 19
  while IFS=$'\t' read -r name _ release _; do
    has_llvm "$release" || continue
    dump_case "$name"
    reduce_case in.mir --json facts.json
    cat in.reduced.mir
    llc_prints "$llvm" in.reduced.mir "$regex" "${flags[@]}"
    grep -q PHI in.reduced.mir && check=none || check=liveintervals
    grep -q ' G_' in.reduced.mir && check=none
    "$llc" "${target[@]}" -verify-machineinstrs -run-pass="$check" in.reduced.mir -o /dev/null
    (($(body in.reduced.mir | wc -l) <= 6 && $(wc -l <in.reduced.mir) <= 26))
    grep -q '^tracksRegLiveness: true' in.reduced.mir
    jq -e '.confirmed and ([.passes[].invalid] | add) * 10 <= .tests' facts.json
    amdgpu-reduce check -q in.reduced.mir
  done < <(tail -n +2 "$CASES/mir.tsv")
}

# bats test_tags=slow
@test "the result is the same for any -j, and without shortcuts" {
  dump_case regalloc-mfma
  reduce_case -q in.mir -j1 -o one.mir
  reduce_case -q in.mir -j5 -o five.mir
  reduce_case -q in.mir --no-shortcuts -o cold.mir
  cmp one.mir five.mir
  cmp one.mir cold.mir
  grep -q amdgpu-waves-per-eu one.mir
}

@test "what llc cannot read of its own print is mended, and said" {
  dump_case illegal-copy
  run ! "$llc" "${target[@]}" -run-pass=none in.mir -o /dev/null
  run -0 reduce_case check in.mir
  has "$output" 'an implicit $vcc_lo became $vcc'
  dump_case gisel-legalize-fmax
  run -0 reduce_case check in.mir
  has "$output" "the newer flags of instructions were dropped"
  sed -i '0,/:: (load (s32)/s//&, !noalias !977/' in.mir
  run -0 reduce_case check in.mir
  has "$output" "missing metadata were dropped"
}

@test "a test, a paste and a saved report give one result, on every LLVM" {
  for engine in $(engines); do
    command="llc $(target_flags gfx900 "$engine") -run-pass=$(expansion "$engine")"
    { echo "# RUN: not $command -x mir -o - %s 2>&1 | FileCheck %s" && write_illegal_copy; } >test.mir
    amdgpu-reduce -q test.mir --llvm "$engine" -o expected.mir
    [[ $(body expected.mir) == '    $sgpr0 = COPY $vgpr2' ]]
  done
  { printf '\xef\xbb\xbf' && sed 's/^/   /; s/$/\r/' test.mir; } >paste.txt
  { printf 'It fails:\n\n> ```yaml\n' && write_illegal_copy | sed 's/^/> /' && printf '> ```\n\n    $ %s x.mir\n' "$command"; } >issue.md
  gzip -k test.mir
  head -c -1 test.mir >cut.mir
  for form in cut.mir paste.txt issue.md test.mir.gz; do
    amdgpu-reduce -q "$form" --llvm "$engine" -o - | cmp - expected.mir
  done
}

@test "invalid MIR is bad input, in the verifier's words" {
  local run=(--llvm "$(engines | head -n 1)" -- -mcpu=gfx900 "-run-pass=$(expansion)")
  write_illegal_copy | sed '/liveins/d' >undefined.mir
  run -2 amdgpu-reduce undefined.mir "${run[@]}"
  has "$output" "invalid MIR, before any pass"
  has "$output" "Using an undefined physical register"
  write_illegal_copy | sed 's/V_AND_B32_e32/V_NO_SUCH/' >typo.mir
  run -2 amdgpu-reduce typo.mir "${run[@]}"
  has "$output" "typo.mir:7:14: unknown machine instruction name 'V_NO_SUCH'"
  write_illegal_copy | sed 's/^    S_ENDPGM.*/    %0.sub1:vreg_64 = COPY $vgpr2\n    %1:vreg_64 = COPY %0/; /$sgpr0/d' >partial.mir
  if ((${run[1]%%.*} >= 19)); then # up to 16 at least, llc finds no fault with it
    run -2 amdgpu-reduce partial.mir --test true "${run[@]}"
    has "$output" 'the first definition of a subregister needs `undef`'
  fi
  write_illegal_copy >good.mir
  run -2 amdgpu-reduce good.mir -mcpu=gfx900
  has "$output" "name the passes to run"
  run -2 amdgpu-reduce good.mir -- -mcpu=gfx900 -run-pass=no-such-pass
  has "$output" "no-such-pass"
  run -2 amdgpu-reduce good.mir -- opt -passes=dce
  has "$output" "only llc reads"
  run -2 amdgpu-reduce good.mir -o result.ll "${run[@]}"
  has "$output" "ends in .mir"
  run -1 amdgpu-reduce good.mir -- -mcpu=gfx900 -run-pass=machine-cp
  [[ $(echo ./*) == "./good.mir ./partial.mir ./typo.mir ./undefined.mir" ]]
}

@test "--all, an oracle and --output-regex work on MIR" {
  needs_llvm 19
  for opcode in FMAX FADD; do
    printf -- '---\nname: f_%s\nbody: |\n  bb.0:\n    %%0:_(<2 x s32>) = COPY $vgpr0_vgpr1\n    %%1:_(s32) = G_VECREDUCE_%s %%0\n    $vgpr0 = COPY %%1\n...\n' $opcode $opcode
  done >two.mir
  local run=(--llvm 19 -- -mcpu=gfx900 -run-pass=legalizer)
  amdgpu-reduce -q two.mir --all "${run[@]}"
  grep -q '= G_VECREDUCE_FMAX' two.reduced.1.mir
  grep -q '= G_VECREDUCE_FADD' two.reduced.2.mir
  run -0 amdgpu-reduce two.mir --oracle legalize --match G_VECREDUCE_FADD -o - "${run[@]}"
  has "$output" "starts from one function that fails as asked"
  write_illegal_copy | sed 's/$sgpr0/$vgpr3/' >moves.mir
  amdgpu-reduce -q moves.mir --llvm 19 --output-regex V_MOV_B32 -- -mcpu=gfx900 -run-pass=postrapseudos
  [[ $(body moves.reduced.mir) == '    $vgpr3 = COPY $vgpr2' ]]
}

@test "--anonymize leaves no name, and lists a string that must stay" {
  dump_case regalloc-mfma
  sed -i 's/\bentry\b/secret_block/g; s/^\(  source_filename\).*/\1 = "secret.cl"/' in.mir
  names=$(sed -n 's/^name: *//p' in.mir | paste -sd'|')
  run -0 reduce_case in.mir --anonymize --report bug -o result.mir --json facts.json
  has "$output" '"amdgpu-waves-per-eu"'
  run -1 grep -rE "secret|$names" bug result.mir facts.json
  write_illegal_copy | sed 's/^    S_ENDPGM.*/    INLINEASM \&"secret text", 1/' >asm.mir
  run -0 amdgpu-reduce asm.mir --anonymize -o - --test "$(command -v grep)" --test-arg 'INLINEASM &"s' -mcpu=gfx900
  has "$output" $'strings of the input:\n  | &"secret text"'
  lacks "$output" secret_shade
}

@test "a report and a triage of MIR have a test that fails today, and passes with the fix" {
  needs_llvm 19 22
  dump_case gisel-legalize-fmax
  mkdir in
  { echo "# RUN: llc ${flags[*]} -o - %s" && cat in.mir; } >in/late.mir
  amdgpu-reduce triage -q in --llvm 19 -o out
  report=out/$(jq -r '.failures[0].id' out/summary.json)
  [[ $(cd "$report" && echo *) == "original.mir.gz reduced.mir report.md result.json test.mir" ]]
  gunzip <"$report/original.mir.gz" | cmp - in/late.mir
  has "$(cat "$report/report.md")" "LLVM 22.1.8 compiles it"
  grep -qx 'name: g_vecreduce_fmax' "$report/test.mir"
  amdgpu-reduce check -q "$report/report.md" --llvm 19
  run_lit 19 "$report/test.mir"
  has "$output" "unable to legalize"
  run_lit 22 "$report/test.mir"
  ((status == 0))
}

@test "a symbol is not renamed to the name of another" {
  cat >in.mir <<'END'
---
name: f
body: |
  bb.0:
    $sgpr0 = S_MOV_B32 &sym1
    $sgpr1 = S_MOV_B32 &private_name
...
END
  amdgpu-reduce -q in.mir --test "$(command -v grep)" --test-arg -z --test-arg '&.*&' -mcpu=gfx900 -o out.mir
  [[ $(grep -o '&sym[0-9]*' out.mir | sort -u | wc -l) == 2 ]]
}

@test "MIR without an IR section is tested in forks of an llc that has built its tables" {
  # Only that llc is given /dev/stdin. Field 11 of its status counts the page faults of its children.
  printf '#!/bin/bash\n[[ $* != */dev/stdin* ]] || echo $$ >%q/late\nexec %q "$@"\n' "$PWD" "$(newest_tool llc)" >llc
  printf '#!/bin/bash\ncd %q\n[[ ! -s late ]] || cut -d" " -f11 "/proc/$(<late)/stat" >>faults\n' "$PWD" >watch
  chmod +x llc watch
  write_illegal_copy >in.mir
  read -ra flags <<<"$(target_flags gfx900) -run-pass=$(expansion)"
  amdgpu-reduce in.mir --oracle crash --test ./watch -o late.mir -- ./llc "${flags[@]}"
  (($(tail -n 1 faults) > 0))
  amdgpu-reduce in.mir --no-shortcuts -o plain.mir -- ./llc "${flags[@]}"
  diff <(body late.mir) <(body plain.mir)
}

@test "a function whose name needs escapes is reduced beside its IR section" {
  for name in '\01gr\C3\B6\C3\9Fe.\22x\22' 'a\5Cb'; do
    printf '%s\n' "define void @\"$name\"() {" '  ret void' '}' |
      "$(newest_tool llc)" -mtriple=amdgcn -mcpu=gfx900 -stop-after=finalize-isel -o in.mir
    amdgpu-reduce -q in.mir -mcpu=gfx900 --test grep --test-arg -q --test-arg 'define ' --passes names -o out.mir
    grep -x 'name: func' out.mir
  done
}
