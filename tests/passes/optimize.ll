; Memory becomes values.

; KEEP: mul

; RESULT: define
; RESULT-NEXT: mul i32 %x, %x
; RESULT-NEXT: ret

define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, i32* %slot
  %y = load i32, i32* %slot
  %z = mul i32 %y, %y
  ret i32 %z
}
