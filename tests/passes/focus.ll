; R600 has no calls, and its error names the function.
; OPTIONS: --oracle crash -mtriple=r600-- -mcpu=cypress

; KEEP: define

; RESULT-NOT: @bystander
; RESULT: declare void @callee()
; RESULT: define amdgpu_kernel void @culprit()
; RESULT-NOT: @bystander

@bystander.data = addrspace(3) global i32 undef

define amdgpu_kernel void @bystander() {
  store i32 1, i32 addrspace(3)* @bystander.data
  ret void
}

declare void @callee()

define amdgpu_kernel void @culprit() {
  call void @callee() noinline
  ret void
}
