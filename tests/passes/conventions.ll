; Kernels, shaders and fastcc become plain functions, together with their calls.

; KEEP: define amdgpu_kernel void @stays

; RESULT: define void @kernel
; RESULT-NEXT: call void @fast()
; RESULT: define void @fast()
; RESULT: define void @shader(i32 inreg
; RESULT: define amdgpu_kernel void @stays

define amdgpu_kernel void @kernel(i32 %x) {
  call fastcc void @fast()
  ret void
}

define fastcc void @fast() {
  ret void
}

define amdgpu_ps void @shader(i32 inreg %x) {
  ret void
}

define amdgpu_kernel void @stays() {
  ret void
}
