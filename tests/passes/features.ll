; One feature at a time.

; KEEP: +dpp

; RESULT: "target-features"="+dpp"

define void @f() "target-features"="+ci-insts,+dpp,-xnack" {
  ret void
}
