; Their sizes add up, with room for padding. A variable with contents stays apart.
; SINCE: 16

; KEEP-COUNT-5: store

; RESULT: @filled = addrspace(3) global i32 7
; RESULT: @joined = external addrspace(3) global [16 x i32]
; RESULT: alloca [8 x i32]
; RESULT-NOT: alloca

@filled = addrspace(3) global i32 7
@one = addrspace(3) global [10 x float] undef
@two = external addrspace(3) global [2 x double]

define void @f() {
  %a = alloca [3 x i32]
  %b = alloca i64
  store i32 0, ptr %a
  store i32 0, ptr %b
  store i32 0, ptr addrspace(3) @filled
  store i32 0, ptr addrspace(3) @one
  store i32 0, ptr addrspace(3) @two
  ret void
}
