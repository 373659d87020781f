define fp128 @f(fp128 %a, fp128 %b) {
  %r = fdiv fp128 %a, %b
  ret fp128 %r
}
