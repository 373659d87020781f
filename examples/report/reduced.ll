; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; LLVM 22.1.8: cannot select: fsin f64

define double @func(double %val) {
  %call = call double @llvm.sin.f64(double %val)
  ret double %call
}

declare double @llvm.sin.f64(double)
