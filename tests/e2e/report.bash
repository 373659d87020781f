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

# run_lit RELEASE FILE: lit, with that release's llc and FileCheck.
run_lit() {
  local lit
  lit=$(find /usr/lib/llvm-*/build/utils/lit/lit.py 2>/dev/null | tail -n 1)
  [[ $lit && -x $(llvm_tool "$1" FileCheck) ]] || skip "needs lit and FileCheck"
  cat >"$(dirname "$2")/lit.cfg" <<END
import lit.formats
config.name = "report"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".mir"]
config.environment["PATH"] = "$(dirname "$(llvm_tool "$1" llc)")"
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
END
  run python3 "$lit" -v "$2"
}
