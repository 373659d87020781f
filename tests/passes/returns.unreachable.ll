; In unreachable code, an aggregate may be inserted into itself.

; KEEP: define

; RESULT: define void @f

define { i32 } @f(i32 %x) {
  unreachable
dead:
  %a = insertvalue { i32 } %a, i32 %x, 0
  ret { i32 } %a
}
