; Each flag for itself.

; KEEP: nuw

; RESULT: add nuw i32
; RESULT: fmul float
; RESULT: getelementptr i32
; RESULT: load i32
; RESULT: = call float

define void @f(i32 %x, float %y, i32* %p) {
  %a = add nuw nsw i32 %x, 1
  %b = fmul nnan contract float %y, %y
  %c = getelementptr inbounds i32, i32* %p, i32 1
  %d = load volatile i32, i32* %c
  %e = tail call fast float @g()
  ret void
}

declare float @g()
