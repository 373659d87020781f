; With no diagnostics to go by, an operation on an unusual type is the first suspect.

; KEEP: fmul fp128

; RESULT: define fp128 @f(fp128 %0, fp128 %1)
; RESULT-NEXT: entry:
; RESULT-NEXT: %odd = fmul fp128 %0, %1
; RESULT-NEXT: ret fp128 %odd

define void @f(i32 %n, float %x, fp128* %p) {
entry:
  %wide = load fp128, fp128* %p
  %c = icmp eq i32 %n, 0
  br i1 %c, label %then, label %done
then:
  %other = fpext float %x to fp128
  %odd = fmul fp128 %wide, %other
  store fp128 %odd, fp128* %p
  br label %done
done:
  ret void
}
