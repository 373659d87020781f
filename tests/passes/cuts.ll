; The input becomes an argument, and the result is returned.

; KEEP: mul

; RESULT: define i32 @f(i32 %x, {{.*}} %p, i32 %0)
; RESULT-NEXT: %b = mul i32 %0, %0
; RESULT-NEXT: ret i32 %b

define void @f(i32 %x, i32* %p) {
  %a = add i32 %x, 1
  %b = mul i32 %a, %a
  %c = xor i32 %b, 5
  store i32 %c, i32* %p
  ret void
}
