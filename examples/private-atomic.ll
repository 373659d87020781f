; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -disable-promote-alloca-to-lds -disable-promote-alloca-to-vector < %s
;
; A histogram whose bins ended up in private memory. LLVM 14 cannot select an atomic there; later
; releases compile it. Try: amdgpu-reduce private-atomic.ll --match "AtomicLoadAdd addrspace 5"

define amdgpu_kernel void @histogram(i8 addrspace(1)* %pixels, i32 %count, i32 addrspace(1)* %peak) {
entry:
  %bins = alloca [16 x i32], align 4, addrspace(5)
  %flat = addrspacecast [16 x i32] addrspace(5)* %bins to [16 x i32]*
  br label %pixel

pixel:
  %i = phi i32 [ 0, %entry ], [ %next, %pixel ]
  %at = getelementptr inbounds i8, i8 addrspace(1)* %pixels, i32 %i
  %shade = load i8, i8 addrspace(1)* %at, align 1
  %coarse = lshr i8 %shade, 4
  %index = zext i8 %coarse to i32
  %bin = getelementptr inbounds [16 x i32], [16 x i32]* %flat, i32 0, i32 %index
  %before = atomicrmw add i32* %bin, i32 1 monotonic, align 4
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %pixel, label %done

done:
  store i32 %before, i32 addrspace(1)* %peak, align 4
  ret void
}
