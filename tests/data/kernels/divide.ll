@shared = internal addrspace(3) global [4 x i32] undef
define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="2,2" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = alloca {i32, <2 x half>}, addrspace(5)
  %q = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %id
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %a = load i32, ptr addrspace(1) %q, align 4
  store i32 %a, ptr addrspace(3) %own
  store volatile i32 %a, ptr addrspace(5) %slot
  call void @llvm.amdgcn.s.barrier()
  br label %loop
loop:
  %r = phi i32 [ %a, %entry ], [ %less, %loop ]
  %less = udiv i32 %r, 7
  %pair = bitcast i32 %less to <2 x half>
  %sum = fadd <2 x half> %pair, <half 1.0, half 2.0>
  %more = icmp ugt i32 %less, 99
  br i1 %more, label %loop, label %end
end:
  store <2 x half> %sum, ptr addrspace(1) %q
  ret void
}
