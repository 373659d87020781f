; Module assembly of several lines goes line by line, and loses its own target.
; SINCE: 23

; KEEP: "needed"

; RESULT-NOT: idle
; RESULT: module asm "needed"
; RESULT-NOT: idle

module asm(target_features: "+dpp", target_cpu: "gfx900")
    "idle"
    "needed"
    "idle too"
