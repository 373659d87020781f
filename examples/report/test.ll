; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s

; This used to fail with
;   cannot select: fsin f64

; CHECK-LABEL: {{^}}func:
define double @func(double %val) {
  %call = call double @llvm.sin.f64(double %val)
  ret double %call
}

; CHECK-LABEL: {{^}}func_uniform_val:
define double @func_uniform_val(double inreg %val) {
  %call = call double @llvm.sin.f64(double %val)
  ret double %call
}

declare double @llvm.sin.f64(double)
