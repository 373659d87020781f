#!/usr/bin/env bats
# The recipes of examples/ci. `make check-slurm` runs the one for Slurm.

load common

RECIPES=$BATS_TEST_DIRNAME/../../examples/ci

crashes() {
  mkdir -p "$1" ci
  cp "$CRASH" "$1/one.ll"
  cp "$CRASH" "$1/two.ll"
  echo 'define void @f() { ret void }' >"$1/fine.ll"
  echo '{"failures": []}' >ci/known.json
}

# The recipe's own calls of the tool, one a line.
commands_in() {
  grep -o 'amdgpu-reduce triage .*' "$RECIPES/$1"
}

@test "the GNU parallel recipe gives the summary of one run" {
  parallel --version 2>/dev/null | grep -q GNU || skip "needs GNU parallel"
  export PARALLEL_HOME=$TMPDIR
  crashes "the {} crashes"
  run -4 "$RECIPES/parallel.sh" 3 "the folder" "the {} crashes" --known ci/known.json -- -mcpu=gfx900
  has "$output" "examined 0 "
  run -4 amdgpu-reduce triage "the {} crashes" --known ci/known.json -- -mcpu=gfx900
  diff triage/summary.json "the folder/summary.json"
  "$RECIPES/parallel.sh" 2 next "the {} crashes" --known triage/summary.json -- -mcpu=gfx900
}

# bats test_tags=source
@test "actionlint accepts the GitHub workflow" {
  command -v actionlint >/dev/null || skip "needs actionlint"
  actionlint "$RECIPES/github-actions.yml"
}

@test "the GitHub workflow's command is red until the failure is accepted" {
  crashes crashes
  export GITHUB_STEP_SUMMARY=job.md
  run -4 sh -c "$(commands_in github-actions.yml)"
  has "$output" "::error file=crashes/one.ll"
  cp triage/summary.json ci/known.json
  run -0 sh -c "$(commands_in github-actions.yml)"
  has "$output" "::notice file=crashes/one.ll"
  [ "$(grep -c '^# Triage' job.md)" = 2 ]
}

@test "the GitLab jobs' commands merge folders that were never shared" {
  crashes crashes
  mkdir artifacts
  for index in 1 2; do
    CI_NODE_INDEX=$index CI_NODE_TOTAL=2 sh -c "$(commands_in gitlab-ci.yml | head -n 1)"
    cp -r triage artifacts
    rm -r triage
  done
  mv artifacts/triage .
  run -4 sh -c "$(commands_in gitlab-ci.yml | tail -n 1)"
  has "$output" "examined 0 "
  jq -e '.complete and .failures[0].example == "crashes/one.ll"' triage/summary.json
  xmllint --noout triage/junit.xml
}
