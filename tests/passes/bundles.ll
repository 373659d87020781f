; The call keeps its attributes and metadata.

; KEEP: "needed"

; RESULT: call void @g(i32 noundef %x), !note
; RESULT: call void @g(i32 1) [ "needed"() ]

define void @f(i32 %x) {
  call void @g(i32 noundef %x) [ "extra"(i32 %x) ], !note !0
  call void @g(i32 1) [ "needed"() ]
  ret void
}

declare void @g(i32)

!0 = !{}
