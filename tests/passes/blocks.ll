; Control goes around the removed blocks, and what is left is joined.

; KEEP: mul

; RESULT: entry:
; RESULT-NEXT: mul
; RESULT-NEXT: store i32 %a
; RESULT-NEXT: ret void
; RESULT-NEXT: }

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
