; Of definitions and of declarations, with the calls to match.

; KEEP: i64 %needed

; RESULT: define i32 @f(i64 %needed, i32 signext %used)
; RESULT-NEXT: call void @g()
; RESULT: declare void @g()

define i32 @f(float %idle, i64 %needed, i32 signext %used) {
  call void @g(float %idle, i32 1)
  ret i32 %used
}

declare void @g(float, i32)
