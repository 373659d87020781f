; A loop of two blocks keeps its exit, although the code after the loop goes.

; KEEP: header:
; KEEP: mul
; KEEP: latch:
; KEEP: xor
; KEEP: br i1 %c,

; RESULT: br i1 %c, label %header, label %exit
; RESULT: exit:
; RESULT-NEXT: ret void

define void @f(i1 %c, i32 %x, i32* %p) {
entry:
  br label %header
header:
  %a = mul i32 %x, %x
  br label %latch
latch:
  %b = xor i32 %a, %x
  br i1 %c, label %header, label %exit
exit:
  store i32 3, i32* %p
  ret void
}
