; Once its caller is gone, llc would never reach an internal function that only calls itself.
; OPTIONS: --oracle cannot-select -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900

; KEEP: define

; RESULT-NOT: @caller
; RESULT: define dso_local double @culprit
; RESULT-NOT: @caller

define internal double @culprit(double %x) noinline {
  %s = call double @llvm.sin.f64(double %x)
  %r = call double @culprit(double %s)
  ret double %r
}

define double @caller(double %x) {
  %r = call double @culprit(double %x)
  ret double %r
}

declare double @llvm.sin.f64(double)
