; What only the removed instruction used goes with it, down to arguments and declarations.

; KEEP: store i32 1

; RESULT: define void @f({{i32\*|ptr}} %q)
; RESULT-NEXT: store i32 1
; RESULT-NEXT: ret void
; RESULT-NOT: declare

define void @f(i32 %x, i32* %p, i32* %q) {
  %a = call i32 @llvm.ctpop.i32(i32 %x)
  %b = mul i32 %a, %a
  store i32 %b, i32* %p
  store i32 1, i32* %q
  ret void
}

declare i32 @llvm.ctpop.i32(i32)
