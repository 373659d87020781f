; All that depends on an instruction goes, and its input stays alive.

; KEEP: add

; RESULT: define i32 @f
; RESULT-NEXT: %a = add
; RESULT-NEXT: ret i32 %a

define void @f(i32 %x, i32* %p) {
  %a = add i32 %x, 1
  %b = mul i32 %a, %a
  %c = xor i32 %b, 5
  store i32 %c, i32* %p
  ret void
}
