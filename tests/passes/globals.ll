; A variable becomes an argument, an alias its target, and an ifunc goes.

; KEEP: @needed = 
; KEEP: load i32, {{.*}} @{{needed|second}}

; RESULT-NOT: @array
; RESULT: @needed = global
; RESULT-NOT: alias
; RESULT-NOT: ifunc
; RESULT: define i32 @f({{i32\*|ptr}} %0)
; RESULT-NEXT: store i32 1, {{i32\*|ptr}} %0
; RESULT-NEXT: load i32, {{.*}} @needed

@array = global [4 x i32] zeroinitializer
@needed = global i32 0
@second = alias i32, i32* @needed
@chosen = ifunc void (), void ()* ()* @chooser

define i32 @f() {
  store i32 1, i32* getelementptr ([4 x i32], [4 x i32]* @array, i32 0, i32 2)
  %r = load i32, i32* @second
  ret i32 %r
}

define void ()* @chooser() {
  ret void ()* null
}
