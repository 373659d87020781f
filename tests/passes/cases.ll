; The phi loses one of its two entries for the same block.

; KEEP: i32 2, label

; RESULT: switch i32 %x, label %done [
; RESULT-NEXT: i32 2, label %twice
; RESULT-NEXT: ]
; RESULT: phi i32 [ 7, %entry ]{{$}}
; RESULT-NOT: ret i32 3

define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 1, label %twice
                               i32 2, label %twice
                               i32 3, label %once ]
twice:
  %y = phi i32 [ 7, %entry ], [ 7, %entry ]
  ret i32 %y
once:
  ret i32 3
done:
  ret i32 0
}
