; What a constant condition rules out goes, and so does what nothing uses.

; KEEP: mul

; RESULT: define
; RESULT-NEXT: mul i32 %x, %x
; RESULT-NEXT: ret

define i32 @f(i32 %x) {
  %unused = udiv i32 %x, 3
  %never = sub i32 7, %x
  %chosen = select i1 false, i32 %never, i32 %x
  %y = mul i32 %chosen, %x
  ret i32 %y
}
