#!/usr/bin/env bats
# Two compilers: --good and --worse; and --keep-abi, for a test that runs the kernel.
# shellcheck disable=SC2016

load common
load report

KERNELS=$DATA/modules/stencils.ll

# comment RELEASE FILE KERNEL FIELD: what the real llc says of it.
comment() {
  "$(llvm_tool "$1" llc)" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a "$2" -o - |
    sed -n "/Begin function $3\$/,\$s/^; $4\([0-9]*\).*/\1/p" | head -n 1
}

@test "--good keeps a crash a regression, and the older release can read the result" {
  needs_llvm 16 19
  cat >in.ll <<'END'
define <8 x i4> @f(<16 x i4> %all, i32 %n) {
  %slot = alloca <16 x i4>, addrspace(5)
  store <16 x i4> %all, ptr addrspace(5) %slot
  %unused = add i32 %n, 3
  %low = load <8 x i4>, ptr addrspace(5) %slot
  ret <8 x i4> %low
}
END
  ln -s "$(llvm_tool 16 llc)" llc-old
  printf '#!/bin/sh\nexec %s "$@"\n' "$(llvm_tool 16 llc)" >wrapped-llc
  chmod +x wrapped-llc
  for good in 16 ./llc-old ./wrapped-llc; do
    run -0 amdgpu-reduce in.ll --llvm 19 --good "$good" -mcpu=gfx900 -o result.ll --json facts.json
    has "$output" "LLVM 16.0.6 compiles it"
    llc_prints 19 result.ll 'Broken' -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
    ./llc-old -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 result.ll -o /dev/null
    jq -e '.good == "16.0.6" and .output.instructions < 5' facts.json
  done
  # A report has a module and a command of its own.
  amdgpu-reduce -q in.ll --llvm 19 --good 16 -mcpu=gfx900 --report bug
  has "$(cat bug/report.md)" "LLVM 16.0.6 compiles it."
  read -ra flags <<<"$(sed -n '1s/.*llc \(.*\) < %s.*/\1/p' bug/reduced.ll)"
  llc_prints 19 bug/reduced.ll 'Broken' "${flags[@]}"
  ./llc-old "${flags[@]}" bug/reduced.ll -o /dev/null
}

@test "of opt | llc, the good compiler gets the module that llc got" {
  needs_llvm 16 19
  cat >in.ll <<'END'
; RUN: opt -passes=instsimplify %s | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
define <8 x i4> @f(<16 x i4> %all, ptr addrspace(5) %other) {
  %slot = alloca <16 x i4>, addrspace(5)
  %either = select i1 true, ptr addrspace(5) %slot, ptr addrspace(5) %other
  store <16 x i4> %all, ptr addrspace(5) %either
  %low = load <8 x i4>, ptr addrspace(5) %slot
  ret <8 x i4> %low
}
END
  run -0 amdgpu-reduce in.ll --llvm 19 --good 16 -o result.ll
  has "$output" "fails only on the output of opt"
  llc_prints 19 result.ll 'Broken' -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
  "$(llvm_tool 16 llc)" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 result.ll -o /dev/null
}

@test "a good compiler that fails too, or cannot read the input, is named" {
  needs_llvm 14 19
  run -1 amdgpu-reduce "$CRASH" --llvm 19 --good 14
  has "$output" "the good LLVM 14.0.6 fails on it too"
  write_extending_load opaque.ll
  run -1 amdgpu-reduce opaque.ll --llvm 19 --good 14 -mcpu=gfx900 -global-isel
  has "$output" "the good LLVM 14.0.6 cannot read the module"
  run -2 amdgpu-reduce "$CRASH" --good ./absent
  has "$output" "./absent was not found"
  [[ $(echo ./*) == ./opaque.ll ]]
}

@test "--worse follows the kernel with the largest gap, which stays a kernel without undefined behaviour" {
  needs_llvm 19 22
  local run=("$KERNELS" --llvm 22 --good 19 --worse vgprs -mcpu=gfx90a)
  amdgpu-reduce "${run[@]}" -o result.ll --json facts.json --report bug
  cat result.ll
  kernel=$(jq -r .regression.input.kernel facts.json)
  for side in input:"$KERNELS" output:result.ll; do
    jq -e --argjson good "$(comment 19 "${side#*:}" "$kernel" 'NumVgprs: ')" \
      --argjson worse "$(comment 22 "${side#*:}" "$kernel" 'NumVgprs: ')" \
      ".regression.${side%%:*} | .good == \$good and .worse == \$worse and .worse > .good" facts.json
  done
  jq -e '.confirmed and .output.functions == 1 and .output.instructions < .input.instructions / 2' facts.json
  grep -qE "^define amdgpu_kernel void @$kernel\(.*!reqd_work_group_size" result.ll
  grep -q '"amdgpu-flat-work-group-size"="64,64"' result.ll
  run -1 grep -E 'undef|poison|null|unreachable' result.ll
  [[ $(sed -n 2,4p result.ll) =~ VGPRs,\ against.*The\ input:\ [0-9]+\ VGPRs ]]
  [[ $(echo bug/*) == "bug/good.s bug/original.ll.gz bug/reduced.ll bug/report.md bug/result.json bug/worse.s" ]]
  has "$(cat bug/report.md)" $'--- good.s\n+++ worse.s'
  amdgpu-reduce -q "${run[@]}" -j1 --no-shortcuts -o - | cmp - result.ll
  amdgpu-reduce -q "${run[@]}" --anonymize --report anonymous -o anonymous.ll
  run -1 grep -r "$kernel" anonymous anonymous.ll
}

@test "each metric is llc's own, and a margin is a number or a percentage" {
  needs_llvm 19 22
  local run=(check "$KERNELS" -mcpu=gfx90a)
  for row in 'vgprs|NumVgprs: ' 'sgprs|T\?o\?t\?a\?l\?NumSgprs: ' 'code-size|codeLenInByte = ' 'scratch|ScratchSize: ' \
    'lds|LDSByteSize: ' 'occupancy|Occupancy: '; do
    run amdgpu-reduce "${run[@]}" --llvm 22 --good 19 --worse "${row%|*}"
    [[ $output =~ (worse:|at\ worst)\ +([0-9]+)\ [^,]*,\ against\ ([0-9]+)\ .*,\ in\ ([a-z_]+) ]]
    [[ ${BASH_REMATCH[2]} == $(comment 22 "$KERNELS" "${BASH_REMATCH[4]}" "${row#*|}") ]]
    [[ ${BASH_REMATCH[3]} == $(comment 19 "$KERNELS" "${BASH_REMATCH[4]}" "${row#*|}") ]]
  done
  run -1 amdgpu-reduce "${run[@]}" --llvm 22 --good 19 --worse spills
  has "$output" "0 spills, against 0"
  run -0 amdgpu-reduce "${run[@]}" --llvm 22 --good 19 --worse vgprs=1%
  for margin in 200 900%; do
    run -1 amdgpu-reduce "${run[@]}" --llvm 22 --good 19 --worse "vgprs=$margin"
    has "$output" "is not worse by the margin"
  done
  for mistake in speed vgprs=0 vgprs=many vgprs=; do
    run -2 amdgpu-reduce "${run[@]}" --good 19 --worse "$mistake"
  done
  run -2 amdgpu-reduce "${run[@]}" --worse vgprs
}

# bats test_tags=slow
@test "time is that of the processor: a compiler that waits is not worse, and one that works is" {
  llc=$(newest_tool llc)
  printf '#!/bin/sh\nsleep 1\nexec %s "$@"\n' "$llc" >waiting-llc
  printf '#!/bin/bash\nfor ((i = 0; i < 400000; i++)); do :; done\nexec %s "$@"\n' "$llc" >working-llc
  chmod +x ./*-llc
  run -1 amdgpu-reduce check "$DATA/modules/healthy.ll" --good "$llc" --worse time=0.25 -- ./waiting-llc -mcpu=gfx900
  run -0 amdgpu-reduce check "$DATA/modules/healthy.ll" --good "$llc" --worse time=0.1 -- ./working-llc -mcpu=gfx900
  has "$output" "s of processor time"
  printf '%s\n' 'define void @f() {' '  ret void' '}' >no-kernel.ll
  amdgpu-reduce -q no-kernel.ll --good "$llc" --worse time=0.1 --report bug -- ./working-llc -mcpu=gfx900
  has "$(cat bug/report.md)" "s of processor time"
}

@test "--keep-abi leaves the kernel's name, parameters and launch attributes, and no null pointer" {
  needs_llvm 19
  local run=("$KERNELS" --llvm 19 --test grep --test-arg -q --test-arg 'fmul float')
  amdgpu-reduce -q "${run[@]}" -o free.ll
  run -1 grep amdgpu_kernel free.ll
  amdgpu-reduce -q "${run[@]}" --keep-abi -o kept.ll
  cat kept.ll
  signature() { grep "^define.* @$1(" "$2" | grep -oP '@\w+|ptr addrspace\(\d\)|\b(i32|float)\b|!reqd_work_group_size' | xargs; }
  kernel=$(grep -oP '^define amdgpu_kernel void @\K\w+' kept.ll)
  [[ $(signature "$kernel" kept.ll) == "$(signature "$kernel" "$KERNELS")" ]]
  grep -q '"amdgpu-flat-work-group-size"="64,64"' kept.ll
  run -1 grep -E 'undef|poison|null' kept.ll
  # Each work-item still stores to a place of its own.
  (($(grep -c '^  ' kept.ll) <= 5))
}

# bats test_tags=slow
@test "--keep-abi hands the script no kernel that hangs or faults, however its values are spelled" {
  needs_llvm 19
  cat >in.ll <<'EOF'
define internal i32 @share(i32 %total, i8 %parts) noinline optnone {
  %slot = alloca i8, addrspace(5)
  store i8 %parts, ptr addrspace(5) %slot
  %narrow = load i8, ptr addrspace(5) %slot
  %wide = sext i8 %narrow to i32
  %quotient = sdiv i32 %total, %wide
  ret i32 %quotient
}
define amdgpu_kernel void @walk(ptr addrspace(1) %table, i32 %count) {
entry:
  %base = load i64, ptr addrspace(1) %table
  %parts = load i8, ptr addrspace(1) %table
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %offset = zext i32 %index to i64
  %address = add i64 %base, %offset
  %pointer = inttoptr i64 %address to ptr addrspace(1)
  %value = call i32 @share(i32 %index, i8 %parts)
  store i32 %value, ptr addrspace(1) %pointer
  %next = add i32 %index, 4
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
EOF
  mkdir seen
  for wanted in 'sdiv' 'inttoptr.*store' 'phi.*store.*br i1' 'call.*sdiv|sdiv.*call'; do
    printf '#!/bin/sh\ncp "$1" "$(mktemp seen/XXXXXX)"; tr -d "\\n" <"$1" | grep -qE "%s"\n' "$wanted" >wanted
    chmod +x wanted
    amdgpu-reduce -q in.ll --llvm 19 -mcpu=gfx90a --keep-abi --test ./wanted -o out.ll
    (($(grep -c '^  ' out.ll) < 15))
  done
  (($(find seen -type f | wc -l) > 20))
  # LLVM's own optimizer and lint judge every candidate that a GPU would have run.
  for candidate in seen/*; do
    cat "$candidate"
    sed 's/noinline//; s/optnone//; s/^\(attributes.*{\) *}/\1 nounwind }/' "$candidate" |
      "$(llvm_tool 19 opt)" -S -passes='cgscc(inline),function(sroa,instsimplify,lint),default<O1>' >folded.ll 2>lint
    lacks "$(<lint)" "Undefined behavior"
    lacks "$(sed -n '/^define.*@walk/,/^}/p' folded.ll)" poison
    ! grep -q '^define.*@walk' folded.ll || grep -q 'ret void' folded.ll
  done
}

@test "--output-regex sees remarks, in the engine" {
  needs_llvm 19
  run -0 amdgpu-reduce -v "$KERNELS" --llvm 19 --output-regex '^remark: .*LDS Size \[bytes/block\]: [1-9]' -o result.ll \
    -- -mcpu=gfx90a -pass-remarks-analysis=kernel-resource-usage
  lacks "$output" "did not confirm"
  grep -q 'addrspace(3) global' result.ll
  (($(grep -c '^  ' result.ll) <= 3))
}

@test "a result of --worse or --output-regex is resumed from its own header" {
  needs_llvm 19 22
  amdgpu-reduce -q "$DATA/modules/stencils.ll" --llvm 22 --good 19 --worse vgprs -mcpu=gfx90a --passes functions -o first.ll --json first.json
  amdgpu-reduce -q first.ll --passes blocks,instructions -o second.ll --json second.json
  jq -se '.[1].regression.input == .[0].regression.output and .[1].good == .[0].good
    and .[1].output.instructions < .[0].output.instructions' first.json second.json
  [[ $(grep KEEP first.ll) == "$(grep KEEP second.ll)" ]]

  amdgpu-reduce -q "$DATA/modules/healthy.ll" -mcpu=gfx900 --output-regex 'ds_read_b64|RUN: #"' --passes names -o first.ll
  [[ $(grep -c RUN: first.ll) == 1 ]]
  sed 's/$/\r/' first.ll >windows.ll
  run -0 amdgpu-reduce windows.ll -o second.ll
  has "$output" 'the output matches ds_read_b64|RUN: #"'
  amdgpu-reduce check -q - <second.ll
  run -1 amdgpu-reduce check second.ll --oracle crash
  # Looking for the header takes nothing from a pipe.
  amdgpu-reduce check -q <(cat "$CRASH")
}

@test "a header can name no program for --good" {
  printf '#!/bin/sh\ntouch ran\n' >llc
  chmod +x llc
  { echo '; KEEP: ["--worse", "vgprs", "--good", "./llc"]' && cat "$CRASH"; } >in.ll
  run -2 amdgpu-reduce in.ll
  has "$output" "the KEEP line of its header is not valid"
  [[ ! -e ran ]]
}

@test "the RUN line of a report on --worse has none of the user's folders" {
  needs_llvm 19 22
  amdgpu-reduce -q "$KERNELS" --llvm 22 --good 19 --worse vgprs --passes functions --report bug \
    -- -mcpu=gfx90a "-info-output-file=$PWD/times.txt"
  has "$(head -n 1 bug/reduced.ll)" "-info-output-file=times.txt"
  run -1 grep -rF "$PWD" bug
}

@test "a report calls nothing a regression because a later release is good" {
  needs_llvm 19 22
  # R600 has few GPUs and the copy has two releases, which keeps the report's table small.
  private_tool tool "$(engines | grep -m 1 '^22\.')"
  grep '^19\.' "$BUILD_DIR/engines/index" >>tool/engines/index
  tool/amdgpu-reduce -q "$CASES/select-fpclass-r600.ll" --llvm 19 --good 22 --report bug -- -mtriple=r600-- -mcpu=cypress
  jq -e '.labels | index("crash") and (index("regression") | not)' bug/result.json
  [[ $(sed -n 3p bug/report.md) == *"build). LLVM 22."*" compiles it, so it may be fixed already." ]]
  [[ $(sed -n 3p bug/report.md | grep -o 'compiles it' | wc -l) == 1 ]]
}

@test "a report on --worse calls nothing a regression because a later release is better" {
  needs_llvm 16 19
  amdgpu-reduce -q "$KERNELS" --llvm 16 --good 19 --worse code-size -mcpu=gfx90a --passes functions --report bug
  has "$(head -n 1 bug/report.md)" "# [AMDGPU] Worse in LLVM 16."
  lacks "$(cat bug/report.md)" "egression"
}
