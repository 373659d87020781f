; A loop and a diamond become straight code with both arms.

; KEEP: mul
; KEEP: sub

; RESULT: entry:
; RESULT-NOT: br
; RESULT-NOT: phi
; RESULT: mul i32
; RESULT-NEXT: sub i32
; RESULT-NOT: br
; RESULT: ret i32

define i32 @f(i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %j, %join ]
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %i, %i
  br label %join
right:
  %b = sub i32 %i, 1
  br label %join
join:
  %j = phi i32 [ %a, %left ], [ %b, %right ]
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %j
}
