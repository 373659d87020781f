define i32 @f(i32 %a, i32 %b) {
  %r = urem i32 %a, %b
  ret i32 %r
}
