; A block that returns cuts off all that follows it.

; KEEP: mul
; KEEP: store i32 2

; RESULT: store i32 %a
; RESULT-NEXT: ret void
; RESULT: store i32 2
; RESULT-NEXT: ret void
; RESULT-NOT: store

define void @f(i1 %c, i32 %x, i32* %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, %x
  store i32 %a, i32* %p
  br label %join
right:
  store i32 2, i32* %p
  br label %join
join:
  store i32 3, i32* %p
  ret void
}
