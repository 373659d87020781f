; Undefined lanes take the first element.

; KEEP: shufflevector

; RESULT: <3 x i32> <i32 1, i32 0, i32 2>

define <3 x float> @f(<2 x float> %v) {
  %s = shufflevector <2 x float> %v, <2 x float> %v, <3 x i32> <i32 1, i32 undef, i32 2>
  ret <3 x float> %s
}
