; Never so that an operation is trivial, nor a structure index or an immarg.

; KEEP: mul

; RESULT: add i32 %x, 1
; RESULT: mul i32 %x, 77
; RESULT: udiv i32 %x, 77
; RESULT: fadd <2 x float> %v, {{.*}}1.0
; RESULT: %p, i32 0, i32 1
; RESULT: @llvm.amdgcn.ds.swizzle(i32 0, i32 31)

define void @f(i32 %x, <2 x float> %v, { i8, i32 }* %p) {
  %a = add i32 %x, 77
  %b = mul i32 %x, 77
  %c = udiv i32 %x, 77
  %e = fadd <2 x float> %v, <float 2.0, float 3.0>
  %g = getelementptr { i8, i32 }, { i8, i32 }* %p, i32 9, i32 1
  %h = call i32 @llvm.amdgcn.ds.swizzle(i32 77, i32 31)
  ret void
}

declare i32 @llvm.amdgcn.ds.swizzle(i32, i32 immarg)
