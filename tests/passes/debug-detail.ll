; Where the failure needs debug information, most of it can still go.
; INPUT: ../data/modules/debug.ll

; KEEP: !DICompileUnit

; RESULT: br label %total{{$}}
; RESULT: !DICompileUnit
; RESULT-NOT: producer
; RESULT-NOT: checksum
; RESULT-NOT: linkageName
; RESULT-NOT: retainedNodes
; RESULT-NOT: column


