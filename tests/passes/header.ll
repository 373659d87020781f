; Each line for itself.

; KEEP: module asm "needed"

; RESULT-NOT: source_filename
; RESULT-NOT: target
; RESULT-NOT: idle
; RESULT: module asm "needed"

source_filename = "mine.c"
target datalayout = "e-p:32:32"
target triple = "x86_64-unknown-linux-gnu"
module asm "idle"
module asm "needed"
