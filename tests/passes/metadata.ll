; Attachments, named lists, and members of those.

; KEEP: !needed
; KEEP: "second"

; RESULT: @g = global i32 0{{$}}
; RESULT: define void @f() {
; RESULT: ret void, !needed !{{[0-9]}}{{$}}
; RESULT-NOT: !llvm.ident
; RESULT: !llvm.module.flags = !{!0}
; RESULT-NOT: first

@g = global i32 0, !note !0

define void @f() !note !0 {
  ret void, !needed !0, !note !0
}

!llvm.ident = !{!1}
!llvm.module.flags = !{!2, !3}

!0 = !{}
!1 = !{!"a compiler"}
!2 = !{i32 1, !"first", i32 1}
!3 = !{i32 1, !"second", i32 2}
