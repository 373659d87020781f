; A chain of blocks is joined, its phi folds, and the unreachable block goes.

; KEEP: mul

; RESULT: entry:
; RESULT-NEXT: mul i32 %x, %x
; RESULT-NEXT: ret
; RESULT-NEXT: }

define i32 @f(i32 %x) {
entry:
  br label %middle
lost:
  br label %last
middle:
  br label %last
last:
  %y = phi i32 [ %x, %middle ], [ 0, %lost ]
  %z = mul i32 %y, %y
  ret i32 %z
}
