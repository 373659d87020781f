; The users of an instruction get its operand.

; KEEP: mul

; RESULT: %b = mul i32 %x, %x
; RESULT-NEXT: store i32 %b

define void @f(i32 %x, i32* %p) {
  %a = add i32 %x, 1
  %b = mul i32 %a, %a
  %c = xor i32 %b, 5
  store i32 %c, i32* %p
  ret void
}
