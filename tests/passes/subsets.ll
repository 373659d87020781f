; An eighth of sixteen functions is two. That is too few for another round.

; KEEP: define i32 @f11(

; RESULT-NOT: define
; RESULT: define i32 @f10(
; RESULT: define i32 @f11(
; RESULT-NOT: define

define i32 @f0(i32 %x) {
  ret i32 %x
}

define i32 @f1(i32 %x) {
  ret i32 %x
}

define i32 @f2(i32 %x) {
  ret i32 %x
}

define i32 @f3(i32 %x) {
  ret i32 %x
}

define i32 @f4(i32 %x) {
  ret i32 %x
}

define i32 @f5(i32 %x) {
  ret i32 %x
}

define i32 @f6(i32 %x) {
  ret i32 %x
}

define i32 @f7(i32 %x) {
  ret i32 %x
}

define i32 @f8(i32 %x) {
  ret i32 %x
}

define i32 @f9(i32 %x) {
  ret i32 %x
}

define i32 @f10(i32 %x) {
  ret i32 %x
}

define i32 @f11(i32 %x) {
  ret i32 %x
}

define i32 @f12(i32 %x) {
  ret i32 %x
}

define i32 @f13(i32 %x) {
  ret i32 %x
}

define i32 @f14(i32 %x) {
  ret i32 %x
}

define i32 @f15(i32 %x) {
  ret i32 %x
}
