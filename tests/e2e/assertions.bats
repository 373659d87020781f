#!/usr/bin/env bats
# Failures of an LLVM 23 with assertions; `make check-tree` runs them.

load common

needs_assertions() {
  needs_llvm 23
  "$(llvm_tool 23 llc)" --version | grep -q 'with assertions' || skip "needs a build with assertions"
}

# failure FILE [PROGRAM]: its id, whether it is weak, and its signature.
failure() {
  amdgpu-reduce check -q "$1" --llvm 23 --json - -- "${@:2}" -mtriple=amdgpu9.00 |
    jq -er '.failure | "\(.id) \(.weak) \(.signature)"'
}

write_bad_casts() {
  cat >write.ll <<'END'
define void @f(i32 %x) {
  %y = add i32 %x, 1
  call void @llvm.write_register.i32(metadata !"m0", i32 %y)
  ret void
}
END
  cat >relocation.ll <<'END'
define i32 @f(i32 %x) {
  %r = call i32 @llvm.amdgcn.reloc.constant(metadata !"r")
  %y = add i32 %r, %x
  ret i32 %y
}
END
}

@test "the callers tell two failures of cast<Ty>() apart, in the engine as in llc" {
  needs_assertions
  write_bad_casts
  named=$(failure write.ll)
  has "$named" " false assertion failed in llvm::cast<llvm::MDNode> (Casting.h): isa<To>(Val)"
  has "$named" "Instruction Selection: llvm::SelectionDAGBuilder::visitIntrinsicCall, from "
  other=$(failure relocation.ll)
  [[ ${named%% *} != "${other%% *}" ]]
  [[ $(failure write.ll "$(llvm_tool 23 llc)") == "$named" ]]
  [[ $(failure relocation.ll "$(llvm_tool 23 llc)") == "$other" ]]
}

@test "an assertion is reduced in the engine, and reported" {
  needs_assertions
  write_bad_casts
  run -0 amdgpu-reduce -v write.ll --llvm 23 --strict --oracle assertion -mtriple=amdgpu9.00 --report bug
  lacks "$output" "did not confirm"
  jq -e '.output.instructions == 2 and .confirmed' bug/result.json
  has "$(cat bug/report.md)" "with assertions"
  has "$(cat bug/report.md)" "Assertion \`isa<To>(Val)"
}
