; The branch goes the way that is needed; its condition goes with it.

; KEEP: store i32 2

; RESULT: define void @f(i32 %x,
; RESULT-NEXT: entry:
; RESULT-NEXT: store i32 2
; RESULT-NEXT: store i32 3
; RESULT-NEXT: ret void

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
