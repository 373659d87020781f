; Both inputs are stored through the kernel's one pointer, and neither store may be dead. Two
; work-items would be in a race there.
; OPTIONS: --keep-abi
; SINCE: 16

; KEEP: mul
; KEEP: xor

; RESULT: store volatile i32 %x
; RESULT: store volatile i32 %y

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) "amdgpu-flat-work-group-size"="1,1" {
  %x = mul i32 %a, %b
  %y = xor i32 %a, %b
  %s = add i32 %x, %y
  %t = add i32 %s, %y
  %u = add i32 %t, %x
  %v = add i32 %u, %s
  ret void
}
