; RUN: llc -mtriple=r600-- < %s
; LLVM 99.0.0: unsupported libcall legalization

define fp128 @func(fp128 %val) {
  %mul = fmul fp128 %val, %val
  ret fp128 %mul
}
