; An instruction gives way to a constant, or to an earlier value.

; KEEP: mul i32 {{%a|1}}, {{%b|%x}}

; RESULT: define
; RESULT-NEXT: mul i32 1, %x

define void @f(i32 %x, float %y, i32* %p) {
  %b = fptosi float %y to i32
  %a = load i32, i32* %p
  %c = mul i32 %a, %b
  store i32 %c, i32* %p
  ret void
}
