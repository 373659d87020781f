; Never a pointer, a condition, or so that an operation is trivial.

; KEEP: add i32 %kept

; RESULT: define void @f(i32 %kept, i32 %divisor, i1 %c, {{i32\*|ptr}} %p)
; RESULT: add i32 %kept, 1
; RESULT: udiv i32 %a, %divisor

define void @f(i32 %kept, i32 %term, i32 %divisor, i1 %c, i32* %p) {
entry:
  %a = add i32 %kept, %term
  %b = udiv i32 %a, %divisor
  store i32 %b, i32* %p
  br i1 %c, label %done, label %done
done:
  ret void
}
