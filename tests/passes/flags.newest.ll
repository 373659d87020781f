; The keywords of LLVM 23 and 24.
; SINCE: 24
; PASSES: flags,atomics,opcodes,linkage,attributes,constants

; KEEP: addrspacecast
; KEEP: load
; KEEP: atomicrmw
; KEEP: sitofp
; KEEP: fsub

; RESULT: define void @f(ptr addrspace(1) %p, <2 x float> %v, i32 %i) {
; RESULT-NEXT: addrspacecast ptr
; RESULT-NEXT: load <2 x float>, ptr %q, align 8
; RESULT-NEXT: atomicrmw fadd ptr
; RESULT-NEXT: sitofp i32
; RESULT-NEXT: fsub float 0.000000e+00, %x

define void @f(ptr addrspace(1) %p, <2 x float> %v, i32 %i) noipa denormal_fpenv(preservesign, float: ieee) prefalign(64) {
  %q = addrspacecast nonnull ptr addrspace(1) %p to ptr
  %l = load atomic elementwise <2 x float>, ptr %q monotonic, align 8
  %r = atomicrmw elementwise fmaximumnum ptr %q, <2 x float> %v monotonic, align 8
  %x = sitofp nsz i32 %i to float
  %y = fsub float f0x3EAAAAAB, %x
  ret void
}
