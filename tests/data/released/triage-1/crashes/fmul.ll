define fp128 @f(fp128 %a, fp128 %b) {
  %r = fmul fp128 %a, %b
  ret fp128 %r
}
