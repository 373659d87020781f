; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 < %s
;
; A pixel shader returns its integers in scalar registers. The first one here is uniform and fine;
; the second differs from lane to lane, and LLVM 14 to 19 report an illegal copy. A careless
; reducer drops `inreg` from the first and gets the same message for another reason.

define amdgpu_ps { i32, i32, float } @tint(i32 inreg %descriptor, i32 inreg %stride, i32 %coverage, float %red) {
  %offset = mul i32 %descriptor, %stride
  %samples = call i32 @llvm.ctpop.i32(i32 %coverage)
  %weight = uitofp i32 %samples to float
  %shaded = fmul float %red, %weight
  %one = insertvalue { i32, i32, float } undef, i32 %offset, 0
  %two = insertvalue { i32, i32, float } %one, i32 %coverage, 1
  %all = insertvalue { i32, i32, float } %two, float %shaded, 2
  ret { i32, i32, float } %all
}

declare i32 @llvm.ctpop.i32(i32)
