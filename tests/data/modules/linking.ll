; Symbols and calls of every kind that makes an edit hard to keep valid.
source_filename = "linking.c"
target triple = "amdgcn-amd-amdhsa"
module asm ".set first, 1"

%pair = type { i32, %inner }
%inner = type { float, [2 x i16] }

$shared = comdat any

@table = internal addrspace(1) constant [2 x i32 (i32)*] [i32 (i32)* @even, i32 (i32)* @odd], section "tables", align 16
@state = linkonce_odr hidden addrspace(1) global %pair { i32 7, %inner { float 2.5, [2 x i16] [i16 1, i16 2] } }, comdat($shared)
@maybe = extern_weak addrspace(1) global i32
@scratch = internal addrspace(3) global [64 x i64] undef, align 8
@self = addrspace(1) global i8 addrspace(1)* bitcast (i8 addrspace(1)* addrspace(1)* @self to i8 addrspace(1)*)
@llvm.used = appending addrspace(1) global [2 x i8*] [i8* bitcast (i32 (i32)* @odd to i8*), i8* addrspacecast (i8 addrspace(1)* bitcast (%pair addrspace(1)* @state to i8 addrspace(1)*) to i8*)], section "llvm.metadata"
@llvm.compiler.used = appending addrspace(1) global [1 x i8*] [i8* bitcast (i32 (i32)* @parity to i8*)], section "llvm.metadata"

@parity = alias i32 (i32), i32 (i32)* @even
@again = alias i32 (i32), i32 (i32)* @parity
@view = weak alias %pair, %pair addrspace(1)* @state

define linkonce_odr i32 @even(i32 noundef returned %n) comdat($shared) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %more

more:
  %less = sub nsw i32 %n, 1
  %r = tail call i32 @odd(i32 %less) [ "note"(i32 %n) ], !range !1
  br label %done

done:
  ret i32 %n
}

define internal i32 @odd(i32 %n) noinline optnone {
  %less = udiv exact i32 %n, 2
  %r = call i32 @again(i32 %less)
  %s = call i32 @even(i32 %r)
  %t = call i32 @odd(i32 %s)
  ret i32 %t
}

define void @guarded(i32 %n, i32 addrspace(1)* %out) personality i32 (...)* @personality {
entry:
  %r = invoke i32 @even(i32 %n) to label %fine unwind label %caught

fine:
  store volatile i32 %r, i32 addrspace(1)* %out, align 1, !nontemporal !2
  ret void

caught:
  %pad = landingpad { i8*, i32 } cleanup
  %code = extractvalue { i8*, i32 } %pad, 1
  call void (i32, ...) @log(i32 %code, double 1.5, i64 9)
  resume { i8*, i32 } %pad
}

define amdgpu_kernel void @choose(i32 %key, <4 x float> %v, i64 addrspace(1)* %counter, %pair addrspace(4)* byref(%pair) %given) #0 {
entry:
  %slot = alloca %pair, align 16, addrspace(5)
  %spare = alloca %pair, addrspace(5)
  %bytes = bitcast %pair addrspace(5)* %slot to i8 addrspace(5)*
  call void @llvm.lifetime.start.p5i8(i64 12, i8 addrspace(5)* %bytes)
  %field = getelementptr inbounds %pair, %pair addrspace(5)* %slot, i32 0, i32 1, i32 1, i32 %key
  store i16 300, i16 addrspace(5)* %field
  switch i32 %key, label %join [
    i32 1, label %swap
    i32 2, label %swap
    i32 3, label %spin
    i32 9, label %never
  ]

swap:
  %twice = phi i32 [ %key, %entry ], [ %key, %entry ]
  %old = cmpxchg weak i64 addrspace(1)* %counter, i64 0, i64 77 syncscope("agent") acq_rel acquire
  %won = extractvalue { i64, i1 } %old, 1
  %text = call i32 asm sideeffect "s_nop 0 ; wait\0A\09v_mov_b32 $0, $1", "=v,v,~{vcc},~{memory}"(i32 %twice)
  br i1 %won, label %join, label %spin, !prof !3

spin:
  %turn = phi i64 [ 0, %entry ], [ undef, %swap ], [ %seen, %spin ]
  %seen = atomicrmw umax i64 addrspace(1)* %counter, i64 %turn syncscope("workgroup") seq_cst
  %now = load atomic i64, i64 addrspace(3)* getelementptr ([64 x i64], [64 x i64] addrspace(3)* @scratch, i32 0, i32 5) acquire, align 8
  %same = icmp ne i64 %now, %seen
  br i1 %same, label %spin, label %join

never:
  unreachable

lost:
  %orphan = add i32 %key, 1
  br label %join

join:
  %which = phi i32 [ 0, %entry ], [ %text, %swap ], [ 5, %spin ], [ %orphan, %lost ]
  %mixed = shufflevector <4 x float> %v, <4 x float> undef, <2 x i32> <i32 3, i32 undef>
  %lane = extractelement <2 x float> %mixed, i32 %which
  %moved = call i32 @llvm.amdgcn.ds.swizzle(i32 %which, i32 31)
  %entry.at = getelementptr [2 x i32 (i32)*], [2 x i32 (i32)*] addrspace(1)* @table, i32 0, i32 %moved
  %target = load i32 (i32)*, i32 (i32)* addrspace(1)* %entry.at
  %result = call i32 %target(i32 %moved)
  store i32 %result, i32 addrspace(1)* @maybe
  store float %lane, float addrspace(1)* getelementptr (%pair, %pair addrspace(1)* @view, i32 0, i32 1, i32 0)
  store i32 1, i32 addrspace(1)* null
  fence syncscope("agent") release
  call void @llvm.lifetime.end.p5i8(i64 12, i8 addrspace(5)* %bytes)
  ret void
}

define amdgpu_ps { i32, float } @shade(i32 inreg %base, float %colour) {
  %bright = fmul fast float %colour, 4.0
  %first = insertvalue { i32, float } undef, i32 %base, 0
  %both = insertvalue { i32, float } %first, float %bright, 1
  ret { i32, float } %both
}

declare i32 @personality(...)
declare void @log(i32, ...)
declare i32 @llvm.amdgcn.ds.swizzle(i32, i32 immarg)
declare void @llvm.lifetime.start.p5i8(i64 immarg, i8 addrspace(5)*)
declare void @llvm.lifetime.end.p5i8(i64 immarg, i8 addrspace(5)*)

attributes #0 = { "target-cpu"="gfx900" "target-features"="+dpp,+dl-insts" "vendor-note"="confidential" }

!llvm.ident = !{!0}

!0 = !{!"a compiler"}
!1 = !{i32 0, i32 2}
!2 = !{i32 1}
!3 = !{!"branch_weights", i32 1, i32 9}
