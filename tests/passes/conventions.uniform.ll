; Where a kernel's arguments must stay uniform, they get inreg.
; SINCE: 18

; KEEP: {{amdgpu_kernel|inreg}}

; RESULT: define void @f(i32 inreg %x)

define amdgpu_kernel void @f(i32 %x) {
  ret void
}
