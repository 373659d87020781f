#!/bin/bash
# broken_program.sh BUILD_DIR: runs the end-to-end tests with a program that only exits 1, and fails
# if one of them passes. Such a test could not notice a broken program.
set -euo pipefail
tests=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A build folder whose programs are all broken, but whose index of engines is the real one.
mkdir -p "$work/tests/tools"
ln -s "$1/engines" "$work"
printf '#!/bin/sh\nexit 1\n' >"$work/amdgpu-reduce"
chmod +x "$work/amdgpu-reduce"
for tool in "$tests"/../tools/*.c; do
  ln -s "$work/amdgpu-reduce" "$work/tests/tools/$(basename "$tool" .c)"
done

# A test with the tag "source" is about the files of the project, and not about the program.
printf '%s\0' "$tests"/*.bats | BUILD_DIR=$work BATS_TEST_TIMEOUT=3 \
  xargs -0 -n 1 -P 8 bats --tap --filter-tags '!source' >"$work/log" 2>&1 || true
echo "$(grep -c '^not ok' "$work/log") tests notice the broken program"
if grep '^ok' "$work/log" | grep -v '# skip'; then
  echo "The tests above do not notice it."
  exit 1
fi
