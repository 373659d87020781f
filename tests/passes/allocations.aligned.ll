; The joined object is as aligned as any part, or its accesses would be invalid.
; SINCE: 16

; KEEP-COUNT-4: store

; RESULT: @joined = external addrspace(3) global [8 x i32], align 16
; RESULT: alloca [8 x i32], align 8

@one = external addrspace(3) global i32, align 4
@two = external addrspace(3) global <4 x i32>, align 16

define void @f() {
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  store i64 0, ptr %a, align 8
  store i64 0, ptr %b, align 8
  store i32 0, ptr addrspace(3) @one
  store <4 x i32> zeroinitializer, ptr addrspace(3) @two, align 16
  ret void
}
