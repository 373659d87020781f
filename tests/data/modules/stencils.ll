; Two kernels. LLVM 22 gives the second more VGPRs than LLVM 19 does, on gfx90a.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x float] undef

define amdgpu_kernel void @scale(ptr addrspace(1) %data, float %factor) #0 !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %id
  %own = getelementptr float, ptr addrspace(3) @tile, i32 %id
  %old = load float, ptr addrspace(1) %at
  store float %old, ptr addrspace(3) %own
  call void @llvm.amdgcn.s.barrier()
  %first = load float, ptr addrspace(3) @tile
  %new = fmul float %first, %factor
  store float %new, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @clamp_borders(ptr %image, i32 %low, i32 %high, i32 %mode, i32 %rows) #0 !reqd_work_group_size !0 {
entry:
  %clamps_low = icmp eq i32 %mode, 1
  %clamps_high = icmp sgt i32 %mode, 0
  br label %row

row:
  %y = phi i32 [ 0, %entry ], [ %below, %next ]
  br i1 %clamps_low, label %lower, label %middle

lower:
  store i32 %low, ptr %image
  br label %middle

middle:
  br i1 %clamps_high, label %upper, label %next

upper:
  store i32 %high, ptr %image
  store volatile i32 0, ptr %image
  br label %next

next:
  %below = add i32 %y, 1
  %is_last = icmp eq i32 %below, %rows
  br i1 %is_last, label %done, label %row

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }

!0 = !{i32 64, i32 1, i32 1}
