; The verifier wants the attribute beside the metadata, so both go at once.
; SINCE: 23

; KEEP: define

; RESULT: define amdgpu_kernel void @k() {

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !0 {
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
