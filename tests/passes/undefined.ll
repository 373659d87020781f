; What the test needs stays.

; KEEP: xor i32 poison

; RESULT: define void @f({{.*}}i1 %{{.}}
; RESULT: store i32 %{{.}}, {{i32\*|ptr}} %{{.}},
; RESULT: xor i32 poison, 1
; RESULT: br i1 %{{.}},

define void @f() {
entry:
  store i32 undef, i32* null
  %b = xor i32 poison, 1
  br i1 undef, label %done, label %done
done:
  ret void
}
