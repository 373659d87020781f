#!/usr/bin/env bats
# What is new in LLVM 23 and 24: the GPU in the triple, module flags, spellings.
# shellcheck disable=SC2154

load common
load report

write_division() {
  cat >"$1" <<'END'
target triple = "amdgpu9.0a-amd-amdhsa"
define void @f(fp128 %a, fp128 %b, ptr %q) "target-cpu"="gfx90a" {
  %d = fdiv fp128 %a, %b
  store fp128 %d, ptr %q
  ret void
}
END
}

id_of() {
  amdgpu-reduce check -q --json - "$@" | jq -er .failure.id | grep .
}

@test "the GPU in the triple makes target-cpu, and the features that it implies, needless" {
  needs_llvm 23
  cat >in.ll <<'END'
define void @f() "target-cpu"="gfx942" "target-features"="+dpp,+mai-insts,+nsa-encoding" {
  call void @llvm.amdgcn.buffer.wbinvl1()
  ret void
}
END
  run -0 amdgpu-reduce -q in.ll --llvm 23 -mtriple=amdgpu9.42-amd-amdhsa -o -
  has "$output" '{ "target-features"="+nsa-encoding" }'
  # A family is not the function's GPU.
  run -0 amdgpu-reduce -q in.ll --llvm 23 -mtriple=amdgpu9.4-amd-amdhsa -o -
  has "$output" '"target-cpu"="gfx942"'
}

@test "a GPU that the triple excludes is a usage error, in the engine and in llc" {
  needs_llvm 23
  write_division in.ll
  run -2 amdgpu-reduce check in.ll --llvm 23 -mcpu=gfx942
  has "$output" "'gfx942' for subarch amdgpu9.0a"
  has "$output" "give -mtriple too"
  run -2 amdgpu-reduce check in.ll -- "$(llvm_tool 23 llc)" -mcpu=gfx942
  run -2 amdgpu-reduce check in.ll --llvm 23 -mtriple=amdgpu9.77
  has "$output" "unknown subarch"
}

@test "the matrix changes the triple, and every cell is what the real llc does" {
  needs_llvm 23 24
  sed '/^; RUN/d; /^target/d' "$CRASH" >in.ll
  amdgpu-reduce -q in.ll --llvm 23 -mtriple=amdgpu9.42-amd-amdhsa --report bug
  jq -e '[.matrix.cells[] | select(.llvm >= "23")] | all(.command[1] | startswith("-mtriple=amdgpu")) and
    all(.outcome != "unreadable") and ([.[].gpu] | contains(["gfx950", "gfx1200", "gfx1250"]))' bug/result.json
  while read -r llvm outcome flags; do
    # shellcheck disable=SC2086
    outcome_is "$outcome" "$(llvm_tool "$llvm" llc)" bug/test.ll 'Cannot select.*f64 = fsin' $flags
  done < <(jq -r '.matrix.cells[] | select(.level == 2) | [.llvm, .outcome] + .command[1:] | join(" ")' bug/result.json)
}

@test "trunk gets a triple that it does not warn of, and its name in Compiler Explorer" {
  needs_llvm 24
  sed '/^; RUN/d; /^target/d' "$CRASH" >in.ll
  run -0 amdgpu-reduce in.ll --llvm 24 -mcpu=gfx1030 -o out.ll
  grep -x 'target triple = "amdgpu10.30-amd-amdhsa"' out.ll
  amdgpu-reduce -q "$CRASH" --llvm 24 --report bug -o out.ll -- -march=amdgcn -mcpu=fiji
  for file in out.ll bug/{reduced,test}.ll bug/report.md; do
    grep '^; RUN: llc -mtriple=amdgpu8.03-amd-amdhsa < %s' "$file"
  done
  grep -oP 'clientstate/\K[A-Za-z0-9=]+' bug/report.md | base64 -d |
    jq -e '.sessions[0].compilers[0].id == "llctrunk"'
}

@test "the module flags that stand for target features are guarded as those are" {
  needs_llvm 24
  cat >in.ll <<'END'
define void @f() {
  call void @llvm.amdgcn.buffer.wbinvl1()
  ret void
}
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, !"amdgpu.xnack", i32 1}
!2 = !{i32 1, !"amdgpu.sramecc", i32 0}
END
  run -0 amdgpu-reduce in.ll --llvm 24 -mcpu=gfx942 --anonymize -o -
  has "$output" amdgpu.xnack
  has "$output" amdgpu.sramecc
  has "$output" "No name or string of the input is left"
  lacks "$output" wchar_size
  run -0 amdgpu-reduce -q in.ll --llvm 24 -mcpu=gfx942 --loose -o -
  lacks "$output" amdgpu.xnack
}

@test "new syntax comes down to the failing operation, and --anonymize leaves none of it" {
  for release in 23 24; do
    needs_llvm $release
    run -0 amdgpu-reduce -q --strict --anonymize --skip-passes suspects,tidy "$DATA/newest/syntax-$release.ll" \
      --llvm $release -o out.ll --json facts.json
    jq -e '.output.instructions == 2 and .kept_words == []' facts.json
    run -1 grep -E 'asm|ledger|attributes|prefalign|!' out.ll
  done
}

@test "an id is that of the older spelling" {
  needs_llvm 23 24
  printf 'define fp128 @f(fp128 %%x) {\n %%r = call fp128 @llvm.sqrt.f128(fp128 %%x)\n ret fp128 %%r\n}\n' >root.ll
  printf 'define void @f(i64 inreg %%x) {\n call void asm "", "{s[5:6]}"(i64 %%x)\n ret void\n}\n' >asm.ll
  for release in 23 24; do
    [[ $(id_of root.ll --llvm $release -mcpu=gfx900 -global-isel) == 893539fcbc53 ]]
    [[ $(id_of asm.ll --llvm $release -mcpu=gfx90a) == 15ff29989c7b ]]
  done
}

@test "a hang under the new pass manager has one id, whatever the pipeline" {
  needs_llvm 24
  cat >in.ll <<'END'
define <8 x float> @f(<8 x i8> %a, <8 x float> %c) {
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.fp8.fp8.v8f32.v8i8(<8 x i8> %a, <8 x i8> %a, <8 x float> %c)
  ret <8 x float> %d
}
END
  for flags in -O0 -O1 -O3 -verify-machineinstrs; do
    id_of in.ll --llvm 24 --oracle hang --timeout 1 -- -mcpu=gfx1201 -enable-new-pm $flags
  done >ids
  [[ $(wc -l <ids) == 4 && $(sort -u ids | wc -l) == 1 ]]
}

@test "a reproducer of clang 23 at -Os works, and no flag is said to be dropped" {
  needs_llvm 23
  command -v clang-23 || skip "needs clang-23"
  clang=(clang-23 -target amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -Os -c)
  run ! "${clang[@]}" -x cl "$DATA/forms/blur.cl" -fcrash-diagnostics-dir=source
  mkdir ir
  run ! env "TMPDIR=$PWD/ir" "${clang[@]}" "$DATA/forms/power.ll"
  for script in source/*.sh ir/*.sh; do
    run -0 amdgpu-reduce "$script" -o -
    has "$output" "call double @llvm.pow"
    lacks "$output" dropped
  done
}

@test "a failure of clang 23's optimizer at -Os is one of opt at -O2" {
  needs_llvm 23
  command -v clang-23 || skip "needs clang-23"
  # Each round of inlining makes one more call direct.
  {
    echo 'typedef void *(*step)(void); void *last(void); static void *step0(void) { return last; }'
    for n in 1 2 3 4; do echo "static void *step$n(void) { return step$((n - 1)); }"; done
    echo 'void *f(void) { return ((step)((step)((step)((step)step4())())())())(); }'
  } >add.c
  run ! clang-23 -target amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -Os -c add.c -fcrash-diagnostics-dir=. \
    -mllvm -max-devirt-iterations=1 -mllvm -abort-on-max-devirt-iterations-reached
  run -0 amdgpu-reduce check add-*.sh
  has "$output" "-passes='default<O2>'"
}

@test "an illegal instruction has its opcode in the engine as in llc" {
  needs_llvm 23
  cat >in.ll <<'END'
define amdgpu_ps <4 x half> @f(ptr addrspace(8) %p, i32 %i) {
  %r = call <4 x half> @llvm.amdgcn.struct.ptr.tbuffer.load.v4f16(ptr addrspace(8) %p, i32 %i, i32 %i, i32 %i, i32 78, i32 0)
  ret <4 x half> %r
}
END
  flags=(-mtriple=amdgcn-mesa-mesa3d -mcpu=gfx908 -O1 -filetype=obj)
  run -0 amdgpu-reduce -v in.ll --llvm 23 -- "${flags[@]}"
  has "$output" "incorrect register class: TBUFFER_LOAD_FORMAT_D16_XYZW_BOTHEN"
  lacks "$output" "did not confirm"
  id=$(id_of in.ll --llvm 23 -- "${flags[@]}")
  [[ $(id_of in.ll -- "$(llvm_tool 23 llc)" "${flags[@]}") == "$id" ]]
}
