; Another condition would wake dead code, and another address would be null.

; KEEP: inttoptr

; RESULT: inttoptr i64 4096
; RESULT: br i1 true

define i8* @f() {
  %p = inttoptr i64 4096 to i8*
  br i1 true, label %live, label %dead
live:
  ret i8* %p
dead:
  unreachable
}
