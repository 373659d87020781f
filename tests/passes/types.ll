; Scalars, vectors, arrays, structures and address spaces. A cast to the same type goes.

; KEEP: mul i{{32|64}} 
; KEEP: fadd <
; KEEP: alloca

; RESULT: define float @f(i32 %x, <2 x float> %v, {{i32\*|ptr}} %p, float %s)
; RESULT-NEXT: mul i32 %x, %x
; RESULT: fadd <2 x float>
; RESULT: alloca i16

define { float, i8 } @f(i32 %x, <8 x double> %v, i64 addrspace(1)* %p, { float, i8 } %s) {
  %a = zext i32 %x to i64
  %b = mul i64 %a, %a
  %c = fadd <8 x double> %v, %v
  %d = alloca [40 x i16]
  store i64 %b, i64 addrspace(1)* %p
  ret { float, i8 } %s
}
