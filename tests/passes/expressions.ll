; A small number stays, unless it makes the operation trivial. An address becomes an argument, failing that its base.

; KEEP: load i32, {{.*}}@g

; RESULT: xor i32 %x, %{{.}}
; RESULT: xor i32 %x, 5
; RESULT: and i32 %x, %{{.}}
; RESULT: load i32, {{i32\*|ptr}} @g,
; RESULT: store i32 0, {{i32\*|ptr}} %{{.}},

@g = global i32 0

define void @f(i32 %x) {
  %a = xor i32 %x, 12345
  %b = xor i32 %x, 5
  %z = and i32 %x, 0
  %c = load i32, i32* getelementptr (i32, i32* @g, i32 3)
  store i32 0, i32* getelementptr (i32, i32* @g, i32 4)
  ret void
}
