; The caller is rebuilt to return the unused result, and keeps its place.

; KEEP: mul

; RESULT-NOT: @inner
; RESULT: define {{.*}} @first
; RESULT: define void @second

define i32 @inner(i32 %x) {
  %a = mul i32 %x, %x
  ret i32 %a
}

define void @first(i32 %y) {
  %r = call i32 @inner(i32 %y)
  ret void
}

define void @second() {
  ret void
}
