; A plain access, failing that the weakest ordering in the widest scope.

; KEEP: store atomic
; KEEP: atomicrmw {{.*}}syncscope("agent")

; RESULT: load i32, {{.*}} %p, align 4
; RESULT: store atomic i32 1, {{.*}} %p monotonic
; RESULT: atomicrmw add {{.*}} syncscope("agent") monotonic
; RESULT: i32 1 monotonic monotonic
; RESULT: fence acquire

define void @f(i32* %p) {
  %a = load atomic i32, i32* %p syncscope("agent") acquire, align 4
  store atomic i32 1, i32* %p syncscope("workgroup") release, align 4
  %b = atomicrmw add i32* %p, i32 1 syncscope("agent") seq_cst
  %c = cmpxchg i32* %p, i32 0, i32 1 acq_rel acquire
  fence syncscope("agent") acquire
  ret void
}
