#!/usr/bin/env bats
# What is called safe is safe, and the user's text commands neither lit nor a CI runner.
# shellcheck disable=SC2016,SC2154

load common
load builds

# selection_failure LINE...: prints MIR with these lines, and sets `select` to the flags that select it.
selection_failure() {
  printf '%s\n' '---' 'name: f' 'legalized: true' 'regBankSelected: true' 'tracksRegLiveness: true' 'body: |' '  bb.0:' \
    '    liveins: $vgpr0_vgpr1' "${@/#/    }" '...'
  select=(-- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -run-pass=instruction-select)
}

# bats test_tags=slow
@test "a folder with other files in it is not called safe" {
  mkdir -p bug/1
  echo secret >bug/1/original.ll
  run -0 amdgpu-reduce "$CRASH" --anonymize -o out.ll --report bug
  lacks "$output" " bug/."
  has "$output" "Safe to share: out.ll, bug/reduced.ll, bug/test.ll"
  has "$output" "Do not share the whole folder: bug/1 is no part"
  [[ $(<bug/1/original.ll) == secret ]]
  rm -r bug/1
  run -0 amdgpu-reduce "$CRASH" --anonymize -o bug/mine.ll --report bug
  has "$output" "Safe to share: bug/mine.ll, bug/."
  run -0 amdgpu-reduce "$CRASH" --anonymize -o bug/mine.ll --json bug/facts.json --report bug
  lacks "$output" " bug/."
}

@test "MIR loses its comments, labels and symbols" {
  # LLVM 19 reads no space after a comment.
  selection_failure '%0:vgpr(s64) = COPY /* acme_a */$vgpr0_vgpr1 /* acme_b: x.y */' \
    '%1:vgpr(s64) = /* acme_c; */G_FSIN %0, pre-instr-symbol <mcsymbol acme_d>' \
    'S_ENDPGM 0 /* acme_e */, implicit %1' >in.mir
  run -0 amdgpu-reduce in.mir --anonymize -o out.mir --report bug "${select[@]}"
  has "$output" "No name or string of the input is left"
  grep -q G_FSIN out.mir
  run -1 grep -r acme out.mir bug
}

@test "MIR that needs a symbol or a block's address gets regular names for them" {
  {
    printf '%s\n' '--- |' '  @acme_unused = global i32 0' '  define void @f(i32 %acme_argument) {' \
      '    br label %acme_target' '  acme_target:' '    ret void' '  }' '...'
    selection_failure '%0:vgpr(p0) = G_BLOCK_ADDR blockaddress(@f, %ir-block.acme_target)' 'S_ENDPGM 0, implicit %0'
  } >in.mir
  amdgpu-reduce -q in.mir --anonymize -o out.mir "${select[@]}"
  grep -q blockaddress out.mir
  lacks "$(<out.mir)" acme
  selection_failure '$sgpr0 = S_MOV_B32 <mcsymbol acme_label>' '$sgpr1 = S_MOV_B32 &acme_function' 'S_ENDPGM 0' >in.mir
  printf '#!/bin/sh\ngrep -q "<mcsymbol" "$1" && grep -q "&" "$1"\n' >wanted && chmod +x wanted
  amdgpu-reduce -q in.mir --anonymize --test ./wanted -o out.mir -mcpu=gfx900
  grep -q '<mcsymbol sym' out.mir
  lacks "$(<out.mir)" acme
}

@test "a word of the user's is listed wherever it stands" {
  selection_failure 'INLINEASM &"", 1 /* sideeffect acmeword */' 'S_ENDPGM 0' >in.mir
  printf '#!/bin/sh\ngrep -q INLINEASM "$1"\n' >wanted && chmod +x wanted
  run -0 amdgpu-reduce in.mir --anonymize --test ./wanted -o out.mir --json facts.json -mcpu=gfx900
  grep -q acmeword out.mir
  has "$output" "but for the words above"
  jq -e '.kept_words == ["acmeword"]' facts.json
}

@test "the audit takes no word of LLVM's or of ours for the user's" {
  needs_cases 10
  for name in $(runnable_cases | sed -n '1~4p'); do
    load_case "$name"
    run -0 amdgpu-reduce "$case_file" --llvm "$case_llvm" --anonymize -o out.ll --report bug -- "${case_flags[@]}"
    lacks "$output" "also hold these words"
  done
}

@test "a file that is replaced keeps its permissions" {
  amdgpu-reduce -q "$CRASH" -o out.ll --json facts.json --report bug
  chmod 600 out.ll facts.json bug/*
  chmod 640 bug/test.ll
  amdgpu-reduce -q "$CRASH" -o out.ll --json facts.json --report bug
  [[ $(stat -c %a out.ll facts.json bug/* | sort | uniq -c | xargs) == "6 600 1 640" ]]
}

@test "no line of the source is a directive of a collected file" {
  a_clang
  echo 'kernel void k(void) { __asm volatile("bogus"); } // RUN: echo XFAIL: * END. ##[error]' >asm.cl
  run -1 amdgpu-reduce collect -o crashes -- "$clang" -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -c asm.cl
  [[ $(grep -cE 'RUN:|XFAIL:|END\.|##\[' crashes/*.ll) == 2 ]]
  grep -q '^; Printed: .*echo XFAIL' crashes/*.ll
  amdgpu-reduce check -q crashes/*.ll --match 'invalid instruction'
}

@test "a result on standard output commands no CI runner, and is the same module" {
  selection_failure 'INLINEASM &"##[error]a", 1' 'S_ENDPGM 0' | sed "s/^name: f/name: 'f##[error]b'/" >in.mir
  printf '#!/bin/sh\ngrep -q "error.a" "$1" && grep -q "error.b" "$1"\n' >wanted && chmod +x wanted
  amdgpu-reduce -q in.mir --test ./wanted -o - -mcpu=gfx900 >printed.mir
  amdgpu-reduce -q in.mir --test ./wanted -o saved.mir -mcpu=gfx900
  run -1 grep -F '##[' printed.mir
  reread() {
    "$(newest_tool llc)" -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -x mir -o - <"$1"
  }
  reread saved.mir >expected
  grep -q 'error.a' expected
  reread printed.mir | diff - expected
}

@test "a name in a pass's parameters is listed, even if LLVM has that word too" {
  printf 'define void @f() {\n  ret void\n}\n' >in.ll
  run -0 amdgpu-reduce in.ll --anonymize --output-regex 'internal void' -o out.ll -- \
    opt -S -mtriple=amdgcn-amd-amdhsa '-passes=internalize<preserve-gv=payload>'
  has "$output" "| -passes=internalize<preserve-gv=payload>"
  has "$output" "Safe to share, but for the words above"
}
