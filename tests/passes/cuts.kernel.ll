; A kernel returns nothing, so the result is stored through an argument.
; PASSES: tails,cuts

; KEEP: %b = mul
; KEEP: store

; RESULT: define amdgpu_kernel void @f(
; RESULT-NEXT: %b = mul
; RESULT-NEXT: store i32 %b, {{i32|ptr}} addrspace(1){{\*?}} %{{[0-9]}}
; RESULT-NEXT: ret void

define amdgpu_kernel void @f(i32 %x, i32* %p) {
  %a = add i32 %x, 1
  %b = mul i32 %a, %a
  %c = xor i32 %b, 5
  %d = or i32 %c, 8
  store i32 %d, i32* %p
  ret void
}
