; Those of one type merge, unless the test tells them apart.

; KEEP: fmul float %u, %v

; RESULT: define void @f(i32 %a, float %u, float %v)
; RESULT: select i1 true, i32 %a, i32 %a
; RESULT: add i32 %a, %a

define void @f(i32 %a, i32 %b, i32 %c, float %u, float %v) {
  %x = select i1 true, i32 %a, i32 %b
  %y = add i32 %b, %c
  %z = fmul float %u, %v
  ret void
}
