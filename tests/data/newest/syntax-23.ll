; What LLVM 23 added to the language.
target triple = "amdgpu9.42-amd-amdhsa"

module asm(target_features: "+dpp", target_cpu: "gfx942")
    "; ledger one"
    "; ledger two"
module asm
    "; ledger three"

@bytes = addrspace(1) constant [4 x b8] c"abcd"

define double @mix(ptr addrspace(1) %p, b64 %raw, <2 x float> %pair, <2 x ptr> %ptrs, i1 %c) #0 prefalign(64) {
entry:
  %wide = load b64, ptr addrspace(1) %p
  %either = select i1 %c, b64 %raw, b64 %wide
  %int = bitcast b64 %either to i64
  %real = sitofp nsz i64 %int to double
  %third = fmul double %real, f0x3FD5555555555555
  br i1 %c, label %more, label %done

more:
  %scaled = fmul <2 x float> %pair, splat (float f0x3EAAAAAB)
  %old = atomicrmw elementwise fmaximumnum ptr addrspace(1) %p, <2 x float> %scaled monotonic
  %some = select i1 %c, <2 x ptr> %ptrs, <2 x ptr> splat (ptr null)
  store <2 x ptr> %some, ptr addrspace(1) %p
  store b32 7, ptr addrspace(1) %p
  br label %done

done:
  %x = phi double [ %third, %entry ], [ +inf, %more ]
  %y = fadd double %x, +nan(0x1)
  %s = call double @llvm.sin.f64(double %y)
  ret double %s
}

attributes #0 = { noipa nooutline denormal_fpenv(preservesign, float: ieee) "target-cpu"="gfx942" }

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"amdgpu.xnack", i32 1}
!1 = !{i32 1, !"wchar_size", i32 4}
