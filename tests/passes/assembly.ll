; Statements, comments and clobbers.

; KEEP: v_mov_b32
; KEEP: ~{vcc}

; RESULT: asm "{{(\\0A)? ?}}v_mov_b32 $0, 1{{ ?}}", "=v,~{vcc}"()

define i32 @f() {
  %r = call i32 asm "s_nop 0\0A\09v_mov_b32 $0, 1 ; our secret\0As_nop 1", "=v,~{memory},~{vcc},~{v1}"()
  ret i32 %r
}
