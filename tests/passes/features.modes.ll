; Of guarded features, only those go that the GPU has anyway. A mode is none of them.
; OPTIONS: --keep-abi --output-regex s_endpgm -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a

; KEEP: define

; RESULT: "target-features"="+xnack"

define amdgpu_kernel void @k() "target-features"="+dpp,+xnack" {
  ret void
}
