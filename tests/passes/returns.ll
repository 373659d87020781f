; One member stands for the aggregate; a result that nothing needs goes.

; KEEP: @member
; KEEP: ret {{.*}}{{%both|%b}}
; KEEP: @nothing

; RESULT: define float @member(
; RESULT-NEXT: ret float %b
; RESULT: define void @nothing()

define { i32, float } @member(i32 %a, float %b) {
  %one = insertvalue { i32, float } zeroinitializer, i32 %a, 0
  %both = insertvalue { i32, float } %one, float %b, 1
  ret { i32, float } %both
}

define i32 @nothing(i32 %a) {
  ret i32 %a
}
