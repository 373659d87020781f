; Bytes become integers, and a float that is spelled by its bits follows its type.
; SINCE: 23

; KEEP: select i1
; KEEP: fmul

; RESULT: select i1 %c, i32 %a, i32 %b
; RESULT: fmul float %x, f0x3EAAAAA

define void @f(i1 %c, b64 %a, b64 %b, double %x) {
  %s = select i1 %c, b64 %a, b64 %b
  %m = fmul double %x, f0x3FD5555555555555
  ret void
}
