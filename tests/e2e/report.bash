# What the tests of reports and of the matrix share.
# shellcheck shell=bash

# An atomic load that GlobalISel fuses with its extension; LLVM 19 cannot select that, 22 can.
write_extending_load() {
  cat >"$1" <<'END'
define i32 @level(ptr %meter, i32 %bias) {
  %raw = load atomic i8, ptr %meter monotonic, align 1
  %wide = sext i8 %raw to i32
  %sum = add i32 %wide, %bias
  ret i32 %sum
}
END
}

# write_slow_llc FILE WORD: an llc that never ends when WORD is among its arguments.
write_slow_llc() {
  cat >"$1" <<END
#!/bin/sh
case "\$*" in *$2*) touch "$PWD/hanging"; exec sleep 600 ;; esac
exec "$(newest_tool llc)" "\$@"
END
  chmod +x "$1"
}

# outcome_is OUTCOME LLC MODULE PERL_REGEX FLAG...: the real llc agrees. The pattern is the failure.
outcome_is() {
  local printed seen=compiles
  if ! printed=$("$2" "${@:5}" -o /dev/null <"$3" 2>&1); then
    seen=other
    [[ $printed =~ \<stdin\>:[0-9]+:[0-9]+:\ error|input\ module\ (is\ broken|cannot) ]] && seen=unreadable
    grep -qzP -- "$4" <<<"$printed" && seen=same
  fi
  [[ $seen == "$1" ]] || { echo "$2 ${*:5}: $seen, not $1"$'\n'"$printed" && return 1; }
}
