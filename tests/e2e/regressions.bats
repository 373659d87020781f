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
  has "$output" "the module is the output of opt"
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
  has "$output" "no release, prefix or program"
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
  [[ $(sed -n 2,3p result.ll) =~ VGPRs,\ against.*The\ input:\ [0-9]+\ VGPRs ]]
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
  (($(grep -c '^  ' kept.ll) <= 3))
}

@test "--output-regex sees remarks, in the engine" {
  needs_llvm 19
  run -0 amdgpu-reduce "$KERNELS" --llvm 19 --output-regex '^remark: .*LDS Size \[bytes/block\]: [1-9]' -o result.ll \
    -- -mcpu=gfx90a -pass-remarks-analysis=kernel-resource-usage
  lacks "$output" "did not confirm"
  grep -q 'addrspace(3) global' result.ll
  (($(grep -c '^  ' result.ll) <= 3))
}
