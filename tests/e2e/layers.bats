#!/usr/bin/env bats
# The source keeps to the layers and the rules of docs/design.md.

# bats file_tags=source

load common

# includes: a line "FROM TO" for each #include between two modules, such as "cli/main syntax/tokens".
includes() {
  grep -rPo '^#include "\K[^"]+(?=\.(h|def)")' --include='*.[ch]' | sed -E 's/\.[ch]:/ /' | awk '$1 != $2'
}

@test "includes point down the table of docs/design.md, and only the engine includes LLVM" {
  cd "$SOURCE_DIR/src"
  # shellcheck disable=SC2016
  mapfile -t folders < <(sed -n '/^| In `src/,/^$/s/^| `\([a-z]*\)` |.*/\1/p' ../docs/design.md)
  diff <(printf '%s\n' "${folders[@]}" | sort) <(ls)
  for row in "${!folders[@]}"; do
    for above in "${folders[@]:0:row}"; do
      run -1 grep "^${folders[row]}/[^ ]* $above/" < <(includes)
    done
  done
  run -1 grep -P '^(?!engine/)\S* engine/' < <(includes)
  run -1 grep -r '#include <llvm' --include='*.[ch]' --exclude-dir=engine
}

@test "no modules include each other in a circle" {
  cd "$SOURCE_DIR/src"
  includes | tsort >/dev/null
}

# only_in PATTERN PATH...: the code in src/ has the pattern, but only below these paths. Comments and
# strings do not count.
only_in() {
  cd "$SOURCE_DIR/src" || return
  local paths=("${@:2}") found
  found=$(grep -rP --include='*.[ch]' "^(?:(?!//|\").|\"(?:\\\\.|[^\"])*\")*?(?:$1)" | cut -d: -f1 | sort -u)
  [[ $found ]]
  run -1 grep -v "${paths[@]/#/--regexp=^}" <<<"$found"
}

@test "only format/ asks about MIR" {
  only_in '\b(\w*_)?is_mir\b|\btext_is_mir\b|_ON_MIR\b' format/
  only_in '[=!]= *&?mir_form|mir_format\b' format/ analysis/machine_passes.c
  run -1 grep -E '[=!]= *&?mir_form' analysis/machine_passes.c
}

@test "only toolchain/ and format/ir/ know engines, servers and jobs" {
  only_in '\bis_engine\b|(\.|->)(engine|servers|job|session)\b|\b(warm_tool|standby|servers|job|session|fork_server)_\w+\(' \
    toolchain/ format/ir/
  only_in '\bstruct (engine|engine_setup|warm_tool|standby|job|session|fork_server)\b' toolchain/ format/ir/
}

@test "report/ runs no compiler" {
  only_in '\b(toolchain_run|tester_run|probe_run|probe_holds|program_run|good_run|editor_convert|printed_module|printed_result_make|follow_up_reduce|matrix_run)\w*\(' \
    analysis/ capture/ cli/ format/ input/ interest/ pipeline/ process/ reduce/ toolchain/ triage/
  # Whatever a later function is called, it needs a cancel to run anything.
  run -1 grep -rw --include='*.[ch]' cancel report
}

@test "only the file that makes a baseline can change it" {
  only_in '(?<!const )\bstruct baseline (\*|\w+[;,=])' reduce/baseline_finder.c
}

@test "only its own files know what wrong code is" {
  only_in '\bmiscompilation\b' execute/ diagnostics/failure interest/{wrong_code,cure.c,good_interest} \
    analysis/wrong_code report/{wrong_code_report,hip_program,report.c}
  only_in '(\.|->)wrong_code\b' cli/{options,resume,choose_interests}.c
}
