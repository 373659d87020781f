#!/usr/bin/env bats
# Every ```sh block of the manual is run. Blocks that build, test or benchmark the project itself are
# marked ```shell, and are run by .ci/run or by `make bench`.

load common

@test "the commands in the docs run" {
  needs_llvm 14 19 22
  command -v clang-19 || skip "needs clang-19"
  for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md; do
    echo "== $page"
    folder=$(basename "$page" .md)
    mkdir -p "$folder/tests"
    cp -r "$SOURCE_DIR/examples" "$folder"
    cp -r "$DATA" "$CASES" "$folder/tests"
    chmod -R u+w "$folder"
    ln -s "$BUILD_DIR/amdgpu-reduce" "$folder"
    # shellcheck disable=SC2016
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$page" >"$folder/commands"
    (cd "$folder" && bash -eux commands)
  done
}

@test "the README's result is the tool's" {
  needs_llvm 22
  amdgpu-reduce -q "$SOURCE_DIR/examples/crash.ll" --oracle cannot-select -o result.ll
  has "$(cat "$SOURCE_DIR/README.md")" "$(tail -n +3 result.ll)"
}

@test "each example fails under its own RUN line" {
  needs_llvm 14
  for example in "$SOURCE_DIR"/examples/*.ll; do
    amdgpu-reduce check -q "$example"
  done
}

@test "the links between the pages lead somewhere" {
  for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md; do
    while read -r link; do
      ls "$(dirname "$page")/$link"
    done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$page")
  done
}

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
  run -1 grep -vE '^engine/|^[^ ]* [^e]' < <(includes)
  run -1 grep -r '#include <llvm' --include='*.[ch]' --exclude-dir=engine
}

@test "no modules include each other in a circle" {
  cd "$SOURCE_DIR/src"
  includes | tsort >/dev/null
}
