; What LLVM 24 added to the language.
target triple = "amdgpu9.42-amd-amdhsa"

define double @mix(ptr addrspace(1) %p, b64 %raw, i32 %at) {
  %flat = addrspacecast nonnull ptr addrspace(1) %p to ptr
  %pair = load atomic elementwise <2 x float>, ptr %flat monotonic, align 4
  %first = extractelement <2 x float> %pair, i32 0
  %packed = bitinsert b64 %raw, float %first, i32 %at
  %real = bitextract double, b64 %packed, i32 0
  %s = call double @llvm.sin.f64(double %real)
  ret double %s
}
