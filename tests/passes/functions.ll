; A call to a removed function becomes an argument, and llvm.used loses the entry.

; KEEP: define {{.*}} @stays

; RESULT: @llvm.used = appending global [1 x {{.*}}@stays
; RESULT-NOT: @goes
; RESULT: define i32 @stays(i32 %x, i32 %0)
; RESULT-NEXT: add i32 %0, %x
; RESULT-NOT: @goes

@llvm.used = appending global [2 x i32 (i32)*] [i32 (i32)* @goes, i32 (i32)* @stays], section "llvm.metadata"
@other.name = alias i32 (i32), i32 (i32)* @goes

define i32 @goes(i32 %x) {
  ret i32 %x
}

define i32 @stays(i32 %x) {
  %r = call i32 @goes(i32 %x)
  %s = add i32 %r, %x
  ret i32 %s
}
