; The plainest operation of the same kind.

; KEEP: xor

; RESULT: %a = add i32
; RESULT: %b = xor i32
; RESULT: %c = fadd float
; RESULT: icmp eq
; RESULT: atomicrmw add

define void @f(i32 %x, float %y, i32* %p) {
  %a = sdiv i32 %x, %x
  %b = xor i32 %x, %x
  %c = frem float %y, %y
  %d = icmp slt i32 %x, %x
  %e = atomicrmw umax i32* %p, i32 %x monotonic
  ret void
}
