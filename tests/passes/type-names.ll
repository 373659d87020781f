; Everywhere that the name stands.

; KEEP: alloca

; RESULT: %struct0 = type { i32 }
; RESULT: $comdat0 = comdat any
; RESULT: comdat($comdat0)
; RESULT: alloca %struct0

%"class.secret::Thing" = type { i32 }
$secret = comdat any

define void @f() comdat($secret) {
  %a = alloca %"class.secret::Thing"
  ret void
}
