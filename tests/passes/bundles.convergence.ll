; INPUT: ../data/modules/convergence.ll
; SINCE: 17

; KEEP: @llvm.amdgcn.readfirstlane

; RESULT-NOT: call token
; RESULT-NOT: convergencectrl


