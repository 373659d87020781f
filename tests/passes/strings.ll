; Strings in metadata lose their text.

; KEEP: "needed"

; RESULT: !{!"x", !"needed", !"llvm.loop.mustprogress"}

!notes = !{!0}

!0 = !{!"our secret", !"needed", !"llvm.loop.mustprogress"}
