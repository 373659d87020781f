; An invoke becomes a call, and its landing pad goes.

; KEEP: @g()

; RESULT: %r = call i32 @g()
; RESULT-NEXT: ret i32 %r
; RESULT-NOT: landingpad

define i32 @f() personality i32 ()* @g {
entry:
  %r = invoke i32 @g() to label %fine unwind label %caught
fine:
  ret i32 %r
caught:
  %pad = landingpad i32 cleanup
  ret i32 %pad
}

declare i32 @g()
