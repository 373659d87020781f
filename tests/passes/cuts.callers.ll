; A new argument reaches the callers, whose calls keep all that they had; the order of
; the functions stays.
; SINCE: 18

; KEEP: define {{.*}} @inner
; KEEP: mul
; KEEP: call {{.*}} @inner

; RESULT: define internal fastcc i32 @inner(i32 noundef %x, i32 %0)
; RESULT: define i32 @outer(i32 %0)
; RESULT-NEXT: tail call fastcc i32 @inner(i32 noundef 1, i32 %0) #0 [ "note"() ], !range

define internal fastcc i32 @inner(i32 noundef %x) {
  %a = add i32 %x, 1
  %b = mul i32 %a, %a
  ret i32 %b
}

define i32 @outer() {
  %r = tail call fastcc i32 @inner(i32 noundef 1) nounwind [ "note"() ], !range !0
  ret i32 %r
}

!0 = !{i32 0, i32 9}
