; Of functions, results, arguments and calls. optnone goes with noinline.

; KEEP: "needed"

; RESULT: define i32 @f(i32 %x) #0
; RESULT-NEXT: call i32 @f(i32 %x){{$}}
; RESULT: attributes #0 = { "needed" }

define noundef i32 @f(i32 inreg %x) noinline optnone "needed" "key"="value" {
  %r = call zeroext i32 @f(i32 signext %x) nounwind
  ret i32 %r
}
