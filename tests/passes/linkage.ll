; All that a symbol has besides its type.

; KEEP: internal {{.*}}@needed

; RESULT-NOT: comdat
; RESULT: @g = global i32 0{{$}}
; RESULT: @w = external global i32
; RESULT: define void @f() {
; RESULT: define internal void @needed() {
; RESULT: declare void @d()

$f = comdat any
@g = weak_odr dso_local thread_local(initialexec) unnamed_addr global i32 0, section "data", align 16
@w = extern_weak global i32

define linkonce_odr hidden void @f() local_unnamed_addr section "code" comdat align 8 gc "shadow-stack" prefix i32 1 personality void ()* @d {
  ret void
}

define internal void @needed() unnamed_addr {
  ret void
}

declare extern_weak void @d()
