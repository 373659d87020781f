; RUN: llc -mtriple=r600-- < %s
; LLVM 99.0.0: cannot select: urem i32

define i32 @func(i32 %val) {
  %rem = urem i32 %val, %val
  ret i32 %rem
}
