; Compiles everywhere, and meets each way in which the C API differs from llc: no data layout for
; the unaligned load, a function with features of its own, and a call that a C library would have.

@tile = internal addrspace(3) global [64 x i64] undef

define amdgpu_kernel void @kernel(i32 %i, i64 addrspace(1)* %out) "target-features"="+dpp" {
  %at = getelementptr [64 x i64], [64 x i64] addrspace(3)* @tile, i32 0, i32 %i
  store volatile i64 1, i64 addrspace(3)* %at
  %value = load volatile i64, i64 addrspace(3)* %at
  store i64 %value, i64 addrspace(1)* %out
  ret void
}

define float @root(float %x) {
  %y = call float @sqrtf(float %x) readnone
  %z = call float @fabsf(float %y) readnone
  ret float %z
}

declare float @sqrtf(float)
declare float @fabsf(float)
