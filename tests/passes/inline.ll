; The callee is called once, so it goes.

; KEEP: mul

; RESULT-NOT: @inner
; RESULT: define i32 @outer
; RESULT-NEXT: mul i32 %y, %y
; RESULT-NOT: @inner

define internal i32 @inner(i32 %x) noinline optnone {
  %a = mul i32 %x, %x
  ret i32 %a
}

define i32 @outer(i32 %y) {
  %r = call i32 @inner(i32 %y)
  ret i32 %r
}
