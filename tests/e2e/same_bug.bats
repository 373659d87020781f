#!/usr/bin/env bats
# A message is weak evidence: a result must fail for the reason that its input had.
# shellcheck disable=SC2016

load common

PLACES=(unused unselected folded unreachable untaken overwritten uncalled later optnone)

# with_decoy PLACE: a module whose $real operation fails, beside a $decoy with the same message that
# does not. Each is its result type, its operand's type and its text.
with_decoy() {
  local dead="%d = ${decoy[2]//%a/%b}" keep="store volatile ${decoy[0]} %d, ptr %p" before='' after='' attributes=''
  local choose="%s = select i1 %c, ${decoy[0]} %d, ${decoy[0]} %other"$'\n'"${keep/\%d/%s}"
  local arguments="ptr %p, ptr %q, ${real[1]} %a, ${decoy[1]} %b, ${decoy[0]} %other, i32 %n"
  case $1 in
  unused) before=$dead ;;
  unselected) before=$dead$'\n'${choose/\%c/false} ;;
  folded) before=$'%z = and i32 %n, 0\n%c = icmp ne i32 %z, 0\n'$dead$'\n'$choose ;;
  unreachable) before=$'br label %on\nnever:\n'$dead$'\n'$keep$'\nbr label %on\non:' ;;
  untaken) before=$'br i1 false, label %never, label %on\nnever:\n'$dead$'\n'$keep$'\nbr label %on\non:' ;;
  overwritten) before=$dead$'\n'"store ${decoy[0]} %d, ptr %p"$'\n'"store ${decoy[0]} %other, ptr %p" ;;
  optnone) before=$dead$'\n'${choose/\%c/false} attributes='noinline optnone' ;;
  uncalled) after="define available_externally" ;;
  later) after=define ;;
  esac
  printf 'define void @f(%s) %s {\nentry:\n%s\n%%r = %s\nstore volatile %s %%r, ptr %%q\nret void\n}\n' \
    "$arguments" "$attributes" "$before" "${real[2]}" "${real[0]}"
  [[ -z $after ]] || printf '%s void @g(%s) {\n%s\n%s\nret void\n}\n' "$after" "$arguments" "$dead" "$keep"
}

# The opcode or the intrinsic.
name_of() {
  sed -E 's/^call .*(@[a-z.]*)\.[a-z0-9]+\(.*/\1./; s/ .*/ /' <<<"$1"
}

# count_slips ARGUMENT...: reduces the pair both ways round, in every place.
count_slips() {
  for _ in 1 2; do
    for place in "${PLACES[@]}"; do
      with_decoy "$place" >in.ll
      # Where LLVM does compile the decoy, it is no decoy.
      sed "/^%r = /d; s/ %r, / zeroinitializer, /" in.ll >cured.ll
      [[ $place == later ]] || ! amdgpu-reduce check -q cured.ll "$@" 2>/dev/null || continue
      amdgpu-reduce -q in.ll -o out.ll "$@"
      inputs=$((inputs + 1))
      if ! grep -qF "$(name_of "${real[2]}")" out.ll || grep -qF "$(name_of "${decoy[2]}")" out.ll; then
        echo "slip: $place, ${real[2]}" && cat out.ll
        slips=$((slips + 1))
      fi
    done
    local other=("${real[@]}")
    real=("${decoy[@]}") decoy=("${other[@]}")
  done
}

read_pair() {
  local fields
  IFS=$'\t' read -ra fields <&4 && llvm=${fields[0]} real=("${fields[@]:1:3}") decoy=("${fields[@]:4:3}")
}

# bats test_tags=slow
@test "no decoy with the same weak message takes the real cause's place" {
  needs_llvm 19 22
  local inputs=0 slips=0
  while read_pair; do
    count_slips --llvm "$llvm" -mcpu=gfx942
  done 4<"$DATA/decoys.tsv"
  echo "# $slips slips in $inputs inputs" >&3
  ((inputs >= 100 && slips == 0))
}

# bats test_tags=slow
@test "nor does one where the failure is a signal, a hang or a lack of memory" {
  needs_llvm 19
  read_pair 4<"$DATA/decoys.tsv"
  local inputs=0 slips=0
  PLACES=(folded overwritten later)
  # llc decides what is compiled, and says where it is; only its way of dying is changed.
  for death in 'kill -SEGV $$' 'exec sleep 60' 'echo "LLVM ERROR: out of memory" >&2; exit 1'; do
    printf '#!/bin/bash\n[[ $1 == --version ]] && exec %s "$1"\nsaid=$(%s "$@" 2>&1) && exit\n%s\n%s\n' \
      "$(llvm_tool 19 llc)"{,} 'grep "Running pass" <<<"$said" >&2' "$death" >llc
    [[ $death != echo* ]] || sed -i '4i echo "LLVM ERROR: out of memory" >&2' llc
    chmod +x llc
    count_slips --timeout 0.5 --passes focus,dead-code,functions,suspects,cuts,instructions -- ./llc -mcpu=gfx942
  done
  echo "# $slips slips in $inputs inputs" >&3
  ((inputs >= 12 && slips == 0))
}

@test "of several live causes, the result has one, and no doubt is noted" {
  needs_llvm 19
  cat >both.ll <<'EOF'
define void @f(ptr %p, fp128 %a, double %x) {
  %m = fmul fp128 %a, %a
  store volatile fp128 %m, ptr %p
  %d = fpext double %x to fp128
  store volatile fp128 %d, ptr %p
  ret void
}
EOF
  run -0 amdgpu-reduce both.ll --llvm 19 -mcpu=gfx900 -o out.ll
  lacks "$output" "could not be shown"
  [[ $(grep -cE 'fmul|fpext' out.ll) == 1 ]]
}

@test "triage files a weak input under a known bug only if it needs that bug's operations" {
  needs_llvm 19
  read_pair 4<"$DATA/decoys.tsv"
  with_decoy unselected >new.ll
  sed 's/select i1 false/select i1 true/; /^%r = /d; s/ %r, / zeroinitializer, /' new.ll >old.ll
  cp old.ll again.ll
  amdgpu-reduce triage -q old.ll --llvm 19 -mcpu=gfx900 -o monday
  run -4 amdgpu-reduce triage new.ll again.ll --llvm 19 -mcpu=gfx900 -o tuesday --known monday/summary.json
  has "$output" "reduced 1"
  jq -e '[.failures[] | [.new, .inputs]] | sort == [[false, ["again.ll"]], [true, ["new.ll"]]]' tuesday/summary.json
}

@test "a target intrinsic keeps its types, so that what cures the input cures the result" {
  needs_llvm 22
  cat >wmma.ll <<'EOF'
define void @f(ptr %p, <16 x half> %a, <4 x float> %c) {
  %d = call <4 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v4f32.v16f16(<16 x half> %a, <16 x half> %a, <4 x float> %c)
  store <4 x float> %d, ptr %p
  ret void
}
EOF
  amdgpu-reduce -q wmma.ll --llvm 22 -mcpu=gfx1100 -o out.ll
  "$(llvm_tool 22 llc)" -mcpu=gfx1100 -mattr=+wavefrontsize64 out.ll -o /dev/null
}

@test "no edit moves an access past the end of its object, or to null" {
  needs_llvm 19
  load_case broken-ir-promote-alloca-nibbles
  # shellcheck disable=SC2154
  amdgpu-reduce -q "$case_file" --llvm 19 -o out.ll -- opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes='default<O3>'
  run -0 "$(llvm_tool 19 opt)" -mtriple=amdgcn-amd-amdhsa -passes=lint -disable-output out.ll
  lacks "$output" "Undefined behavior"
  cat >table.ll <<'EOF'
@table = addrspace(4) constant ptr addrspace(3) addrspacecast (ptr @f to ptr addrspace(3))
define void @f(ptr %p) {
  store i32 0, ptr %p
  store i32 1, ptr %p
  ret void
}
EOF
  run -0 amdgpu-reduce -q table.ll --llvm 19 -mcpu=gfx900 -o -
  lacks "$output" null
}
