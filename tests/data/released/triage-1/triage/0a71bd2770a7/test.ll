; RUN: llc -mtriple=r600-- < %s | FileCheck %s

; This used to fail with
;   cannot select: urem i32

; CHECK-LABEL: {{^}}func:
define i32 @func(i32 %val) {
  %rem = urem i32 %val, %val
  ret i32 %rem
}
