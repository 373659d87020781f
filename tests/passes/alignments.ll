; Too much alignment is as odd as too little.

; KEEP: store {{.*}} align 1{{$}}

; RESULT: alloca i32, align 4
; RESULT: load i32, {{.*}} align 4
; RESULT: store i32 0, {{.*}} align 1{{$}}

define void @f() {
  %p = alloca i32, align 64
  %a = load i32, i32* %p, align 2
  store i32 0, i32* %p, align 1
  ret void
}
