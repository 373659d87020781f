; An alias cannot point to a declaration, so it goes too.

; KEEP: call i32 @emptied

; RESULT-NOT: alias
; RESULT: declare {{.*}}i32 @emptied(i32)
; RESULT: define i32 @caller

$emptied = comdat any
@other.name = alias i32 (i32), i32 (i32)* @emptied

define linkonce_odr i32 @emptied(i32 %x) comdat {
  ret i32 %x
}

define i32 @caller() {
  %r = call i32 @emptied(i32 1)
  ret i32 %r
}
