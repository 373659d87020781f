; RUN: llc -global-isel -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 < %s
;
; LLVM 19 can select neither widening atomic load; the first failure hides the second.

define amdgpu_kernel void @signed_level(ptr addrspace(1) %levels, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i16, ptr addrspace(1) %levels, i32 %lane
  %level = load atomic i16, ptr addrspace(1) %at monotonic, align 2
  %wide = sext i16 %level to i32
  %louder = mul i32 %wide, 3
  store i32 %louder, ptr addrspace(1) %out
  ret void
}

define i32 @healthy(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @unsigned_count(ptr addrspace(1) %counter, i32 %bias) {
  %count = load atomic i16, ptr addrspace(1) %counter monotonic, align 2
  %wide = zext i16 %count to i32
  %biased = mul i32 %wide, %bias
  ret i32 %biased
}

declare i32 @llvm.amdgcn.workitem.id.x()
