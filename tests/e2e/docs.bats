#!/usr/bin/env bats
# Every ```sh block of the manual is run. Blocks that build, test or benchmark the project itself are
# marked ```shell, and are run by .ci/run or by `make bench`.

load common

without_numbers() {
  sed -E 's/(LLVM )?[0-9][0-9.]*[,;]?//g; s/ +/ /g'
}

@test "the commands in the docs run, and print what the docs show" {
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
    (cd "$folder" && bash -eux commands) 2>&1 | tee "$folder/printed"
    ((PIPESTATUS[0] == 0))
    # Numbers vary, and so do the releases that are installed.
    # shellcheck disable=SC2016
    [[ ! -s $folder/commands ]] || while read -r line; do
      has "$(without_numbers <"$folder/printed")" "$line"
    done < <(sed -n '/^```text$/,/^```$/{/^```/!p}' "$page" | without_numbers)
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

# bats test_tags=source
@test "the links between the pages lead somewhere" {
  for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md; do
    while read -r link; do
      ls "$(dirname "$page")/$link"
    done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$page")
    while IFS='#' read -r link anchor; do
      grep '^#' "$(dirname "$page")/${link:-$(basename "$page")}" | sed -E 's/^#+ //; s/[^[:alnum:] -]//g; s/ /-/g' |
        grep -ixe "$anchor" || { echo "$page: $link#$anchor" && false; }
    done < <(grep -oP '\]\(\K(?!https?:)[^)#]*#[^)]+' "$page")
  done
}
