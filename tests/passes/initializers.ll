; A declaration, failing that zeros, failing that one member.

; KEEP: @zeroed = global
; KEEP: @member = global {{.*}} 77

; RESULT: @declared = external {{.*}}global [2 x i32]
; RESULT: @zeroed = global [2 x i32] zeroinitializer
; RESULT: @member = global i64 77

@declared = internal global [2 x i32] [i32 1, i32 2]
@zeroed = global [2 x i32] [i32 3, i32 4]
@member = global { i8, i64, float } { i8 1, i64 77, float 2.0 }
