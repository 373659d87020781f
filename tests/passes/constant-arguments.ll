; Never a pointer, a condition or a zero divisor.

; KEEP: add i32 %kept

; RESULT: define void @f(i32 %kept, i1 %c, {{i32\*|ptr}} %p)
; RESULT: add i32 %kept, 0
; RESULT: udiv i32 %a, 1

define void @f(i32 %kept, i32 %term, i32 %divisor, i1 %c, i32* %p) {
entry:
  %a = add i32 %kept, %term
  %b = udiv i32 %a, %divisor
  store i32 %b, i32* %p
  br i1 %c, label %done, label %done
done:
  ret void
}
