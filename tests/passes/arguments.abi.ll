; A call of unknown code that is only rebuilt is no new undefined behaviour.
; OPTIONS: --keep-abi

; KEEP: call void @unknown

; RESULT: call void @unknown()

declare void @unknown(i32)

define amdgpu_kernel void @k(i32 %x) {
  call void @unknown(i32 %x)
  ret void
}
