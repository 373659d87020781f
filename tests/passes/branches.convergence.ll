; A loop that is gone loses its token, and the users of that get the outer one.
; INPUT: ../data/modules/convergence.ll
; SINCE: 17

; KEEP: call i32 @step({{.*}}"convergencectrl"

; RESULT: define i32 @gather
; RESULT: call i32 @step(i32 %first) [ "convergencectrl"(token %outer) ]


