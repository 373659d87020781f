; One arm moves up, and the diamond becomes a triangle.

; KEEP: br i1
; KEEP: right:
; KEEP: store i32 2

; RESULT: entry:
; RESULT-NEXT: mul
; RESULT-NEXT: store
; RESULT-NEXT: br i1 %c, label %join, label %right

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
