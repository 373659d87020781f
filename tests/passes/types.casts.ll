; Where a cast joins two types, one may take the other's place.

; KEEP: load i16
; KEEP: icmp

; RESULT: %narrow = load i16
; RESULT-NEXT: icmp eq i16 %narrow, 0

define i1 @f(i16* %p) {
  %narrow = load i16, i16* %p
  %wide = zext i16 %narrow to i32
  %zero = icmp eq i32 %wide, 0
  ret i1 %zero
}
