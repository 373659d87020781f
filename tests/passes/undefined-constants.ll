; Zero, failing that one. A null pointer has no better constant.

; KEEP: mul i32 {{undef|1}},

; RESULT: add i32 0, %x
; RESULT: mul i32 1, %x
; RESULT: insertelement <2 x float> zeroinitializer
; RESULT: null

define void @f(i32 %x) {
  %a = add i32 poison, %x
  %b = mul i32 undef, %x
  %c = insertelement <2 x float> <float 1.0, float poison>, float 1.0, i32 1
  store i32 %x, i32* null
  ret void
}
