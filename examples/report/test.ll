; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s

; This used to fail with
;   cannot select: fsin f64

define double @sin_f64(double %val) {
; CHECK-LABEL: {{^}}sin_f64:
  %call = call double @llvm.sin.f64(double %val)
  ret double %call
}

define double @sin_f64_uniform_val(double inreg %val) {
; CHECK-LABEL: {{^}}sin_f64_uniform_val:
  %call = call double @llvm.sin.f64(double %val)
  ret double %call
}

declare double @llvm.sin.f64(double)
