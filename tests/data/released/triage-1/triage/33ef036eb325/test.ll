; RUN: llc -mtriple=r600-- < %s | FileCheck %s

; This used to fail with
;   unsupported libcall legalization

; CHECK-LABEL: {{^}}func:
define fp128 @func(fp128 %val) {
  %mul = fmul fp128 %val, %val
  ret fp128 %mul
}
