; INPUT: ../data/modules/debug.ll

; KEEP: @llvm.sin

; RESULT: define double @wages(double %hours, i1 %overtime) {
; RESULT-NOT: dbg
; RESULT-NOT: !DI


