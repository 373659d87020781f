#!/usr/bin/env bats
# Triage: grouping, resuming, shards, --known, and the summaries.
# shellcheck disable=SC2154,SC2016

load common

# Each report tries its bug on every engine, so these tests use a copy of the tool that has one.
setup_file() {
  local engine
  engine=$(engines | grep '^19\.' || engines)
  engine=${engine%%$'\n'*}
  private_tool "$BATS_FILE_TMPDIR" "$engine"
  export BUILD_DIR=$BATS_FILE_TMPDIR
}

# module FILE 'OPCODE TYPE'...: a function for each operation.
module() {
  local file=$1 operation number=0
  shift
  mkdir -p "$(dirname "$file")"
  for operation; do
    printf 'define %s @f%d(%s %%a, %s %%b) {\n  %%r = %s %%a, %%b\n  ret %s %%r\n}\n' \
      "${operation#* }" $((number++)) "${operation#* }" "${operation#* }" "$operation" \
      "${operation#* }"
  done >"$file"
}

# ./llc fails on urem and srem, and with one weak message on fmul and fdiv of fp128. Comments in an
# input ask for worse. It waits at "; gate", and in any module as printed at gate-printed, for as
# long as the file of that name exists.
fake_llc() {
  cat >llc <<'END'
#!/bin/bash
[[ $1 == --version ]] && echo "LLVM version 99.0.0" && exit
text=$(cat)
fail() { printf 'LLVM ERROR: %b\n' "$1" >&2 && exit 1; }
wait_at() { while [[ -e $1 ]]; do touch waiting && sleep 0.05; done; }
[[ $text == *"; gate"* ]] && wait_at gate
[[ $text == *"; as written"* ]] || wait_at gate-printed
case $text in
*"; hang"*) sleep 600 ;;
*"]]>") printf 'llc: error: llc: <stdin>:1:8: error: expected type\n%s\n' "$text" >&2 && exit 1 ;;
*"; rude"*) fail 'a <b> & "c" ]]> | `d` 100% \033[31m \xff\x01\r::error::injected' ;;
*"; lost in print"* | *"urem i32"*) fail "Cannot select: t5: i32 = urem t2, t4" ;;
*"srem i32"*) fail "Cannot select: t5: i32 = srem t2, t4" ;;
*"fmul fp128"* | *"fdiv fp128"*) fail "unsupported libcall legalization" ;;
esac
END
  chmod +x llc
}

# Seven inputs with four bugs.
corpus() {
  fake_llc
  module in/a.ll "add i32" "urem i32"
  module in/b.ll "urem i32"
  module in/c.ll "srem i32"
  module in/deep/d.ll "fmul fp128" "or i32"
  module in/deep/e.ll "fmul fp128"
  module in/f.ll "fmul float" "fdiv fp128"
  module in/g.ll "add i32"
}

# ./llc ignores the triple; this one has the fewest GPUs for a report to try.
FAKE=(-- ./llc -mtriple=r600--)

triage() {
  amdgpu-reduce triage "$@" "${FAKE[@]}"
}

# holds FILTER [FILE]: a jq filter is true of the summary.
holds() {
  jq -e "$1" "${2:-triage/summary.json}" >/dev/null || { head -n 40 "${2:-triage/summary.json}" && false; }
}

id_of() {
  jq -r --arg path "$1" '.inputs[] | select(.path == $path).id' "${2:-triage}/summary.json"
}

same_summaries() {
  diff "$1/summary.json" "$2/summary.json"
  diff "$1/summary.md" "$2/summary.md"
  diff "$1/junit.xml" "$2/junit.xml"
}

# fits SCHEMA FILE...
fits() {
  /usr/bin/python3 -c '
import json, sys, jsonschema
for path in sys.argv[2:]:
    jsonschema.validate(json.load(open(path)), json.load(open(sys.argv[1])))
' "$SOURCE_DIR/docs/schemas/$1.schema.json" "${@:2}"
}

# bats test_tags=threads
@test "each bug gets one report, from its smallest input" {
  corpus
  run -0 --separate-stderr triage in
  [ "$output" = "" ]
  has "$stderr" "4 distinct failures in 7 inputs"
  holds '.complete and ([.failures[] | .inputs] | sort) ==
    [["in/a.ll", "in/b.ll"], ["in/c.ll"], ["in/deep/d.ll", "in/deep/e.ll"], ["in/f.ll"]]'
  holds '.inputs[-1] == {path: "in/g.ll", status: "no-failure", id: null}'
  holds '.input.path == "b.ll"' "triage/$(id_of in/a.ll)/result.json"
  [ "$(find triage -name report.md | wc -l)" = 4 ]
  [ "$(find triage -name '*.unfinished.ll')$(ls -A "$TMPDIR")" = "" ]
}

@test "real crashes are grouped across forms, under the id that check gives" {
  mkdir in
  cp "$CRASH" in/plain.ll
  gzip <"$CRASH" >in/packed.ll.gz
  "$(newest_tool opt)" "$CRASH" -o in/bitcode.bc
  printf 'It crashes:\n```llvm\n%s\n```\n' "$(cat "$CRASH")" >in/report.md
  cp "$CRASH" in/unlikely.txt
  cp "$CRASH" named.txt
  amdgpu-reduce triage in named.txt in/plain.ll -mcpu=gfx900
  id=$(amdgpu-reduce check "$CRASH" --json - | jq -r .failure.id)
  holds "[.failures[] | .id, (.inputs | length)] == [\"$id\", 6]"
  llc_prints "$(engines | head -n 1)" "triage/$id/reduced.ll" 'Cannot select' \
    -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
}

# bats test_tags=threads
@test "two real bugs with one weak message get two ids, whatever else is triaged" {
  needs_llvm 19
  module in/div.ll "fmul float" "fdiv fp128"
  module in/mul.ll "fmul fp128"
  module in/more.ll "add i32" "fmul fp128" "fdiv float"
  "$(llvm_tool 19 llvm-as)" in/more.ll -o in/more.bc
  run -0 amdgpu-reduce triage in --llvm 19 -mcpu=gfx900
  has "$output" "examined 4 and reduced 2"
  holds '([.failures[] | [.operations[], (.inputs | length)]] | sort) ==
    [["fdiv fp128", 1], ["fmul fp128", 3]]'
  holds '.failures[0].signature_id == .failures[1].signature_id'
  grep -q 'fdiv fp128' "triage/$(id_of in/div.ll)/reduced.ll"
  grep -q 'fmul fp128' "triage/$(id_of in/mul.ll)/reduced.ll"
  amdgpu-reduce triage in/more.ll -o alone --llvm 19 -mcpu=gfx90a
  [ "$(id_of in/more.ll alone)" = "$(id_of in/mul.ll)" ]
}

@test "related failures stand side by side" {
  corpus
  triage in
  holds '.failures | map(.related) == [[.[1].id], [.[0].id], [.[3].id], [.[2].id]]'
  grep -q "^| \[$(id_of in/b.ll)\].* $(id_of in/c.ll) |$" triage/summary.md
}

@test "the next input is tried when the most promising one does not reduce" {
  fake_llc
  module in/small.ll "add i32"
  echo "; lost in print" >>in/small.ll
  triage in
  holds '.complete and (.failures[0] | .status == "not-reduced" and (.message | test("print")))'
  module in/large.ll "add i32" "urem i32"
  triage in
  holds '[.failures[] | .status, .example, (.inputs | length)] == ["reduced", "in/large.ll", 2]'
}

@test "inputs that cannot be read, or eat memory, are recorded and stop nothing" {
  mkdir in
  cp "$CRASH" in/crash.ll
  echo "define nonsense" >in/invalid.ll
  gzip <"$CRASH" | head -c 100 >in/torn.ll.gz
  mkfifo in/fifo.ll
  ln -s . in/loop
  ln -s self.ll in/self.ll
  ln -s absent in/dangling.ll
  cat >in/hungry.ll <<'END'
define void @f([60000 x i64] addrspace(1)* %p) {
  %v = load volatile [60000 x i64], [60000 x i64] addrspace(1)* %p
  store volatile [60000 x i64] %v, [60000 x i64] addrspace(1)* %p
  ret void
}
END
  # A sanitizer's allocator knows no such limit.
  if grep -qE '__[at]san_init' "$BUILD_DIR/amdgpu-reduce"; then
    rm in/hungry.ll
  fi
  amdgpu-reduce triage in -mcpu=gfx900 --memory-limit 60
  holds '.inputs | map({key: .path[3:], value: .status}) | from_entries | del(."hungry.ll") == {
    "crash.ll": "fails", "invalid.ll": "invalid", "torn.ll.gz": "invalid", "fifo.ll": "unreadable",
    "loop": "unreadable", "self.ll": "unreadable", "dangling.ll": "unreadable"}'
  [ ! -e in/hungry.ll ] || holds '.inputs[] | select(.path == "in/hungry.ll").status == "out-of-memory"'
  holds '[.failures[].status] == ["reduced"]'
  [ "$(xmllint --xpath 'count(//error) = //@errors and //@errors >= 6' triage/junit.xml)" = true ]
}

# bats test_tags=slow
@test "an input that hangs is set aside, once; with --timeout it is a failure" {
  fake_llc
  module in/fails.ll "urem i32"
  echo "; hang" | cat in/fails.ll - >in/hangs.ll
  triage in
  holds '[.inputs[].status] == ["fails", "timed-out"] and .failures[0].status == "reduced"'
  run -0 triage in
  has "$output" "examined 0 and reduced 0"
  triage in/hangs.ll --timeout 0.3
  holds '[.failures[].kind] == ["hang"]'
}

@test "--time-limit holds for each reduction, and a cut result makes no id" {
  needs_llvm 19
  amdgpu-reduce triage "$CRASH" "$CASES/libcall-fp128-multiply.ll" --llvm 19 --time-limit 0.001
  holds '[.failures[] | .status == "time-limit" and .id == .signature_id] == [true, true]'
  holds '.status == "time-limit"' "triage/$(id_of "$CRASH")/result.json"
}

@test "no triage's output is taken for input" {
  corpus
  triage in -o in/first
  triage in -o in/second
  triage in -o in/second
  same_summaries in/first in/second
  run -2 triage in -o in
  has "$output" "is also output"
  run -2 triage in/first/*/reduced.ll -o in/first
}

@test "a second run does only what changed or is missing" {
  corpus
  triage in
  cp -r triage before
  touch in/*.ll
  run -0 triage in -j1
  has "$output" "examined 0 and reduced 0"
  rm -r "triage/$(id_of in/c.ll)"
  run -0 triage in
  has "$output" "examined 0 and reduced 1"
  same_summaries before triage
  module in/g.ll "urem i32"
  rm in/b.ll
  run -0 triage in
  has "$output" "examined 1 and reduced 1"
  holds '.input.path == "g.ll"' "triage/$(id_of in/a.ll)/result.json"
}

@test "changed options, oracles and compilers redo what depends on them" {
  fake_llc
  module in/a.ll "urem i32"
  redoes() {
    run -0 triage in "${@:2}"
    has "$output" "examined $1"
  }
  redoes "1 and reduced 1"
  redoes "0 and reduced 1" --skip-passes names
  redoes "0 and reduced 1" # the report is the other reduction's
  redoes "1 and reduced 1" -mcpu=gfx900
  redoes "1 and reduced 0" --match "no such"
  redoes "1 and reduced 1" --match urem
  redoes "0 and reduced 0" --match=urem -v
  echo "kind = hang segfault" >mine.oracle
  redoes "1 and reduced 0" --oracle mine.oracle
  echo "kind = cannot-select" >mine.oracle
  redoes "1 and reduced 1" --oracle mine.oracle
  echo "# rebuilt" >>llc
  redoes "1 and reduced 1" --oracle mine.oracle
}

@test "a killed run resumes, past a torn line" {
  corpus
  echo "; gate" >>in/f.ll
  triage in -o whole
  touch gate
  amdgpu-reduce triage in -j1 "${FAKE[@]}" 3>&- &
  eventually test -e waiting
  kill -KILL $!
  wait $! || true
  rm gate
  truncate -s -20 triage/journal/*.jsonl
  run -0 triage in
  has "$output" "examined 3 and reduced 4"
  same_summaries whole triage
}

# bats test_tags=threads
@test "SIGINT and SIGTERM end a run at either stage, and it resumes" {
  fake_llc
  module in/a.ll "urem i32"
  printf '; gate\n; as written\n' >>in/a.ll
  for stage in "gate INT 130" "gate-printed TERM 143"; do
    read -r gate signal expected <<<"$stage"
    touch "$gate"
    amdgpu-reduce triage in "${FAKE[@]}" 3>&- &
    eventually test -e waiting
    kill "-$signal" $!
    wait $! && ended=0 || ended=$?
    [ "$ended" = "$expected" ]
    holds '.complete | not'
    rm "$gate" waiting
  done
  run -0 triage in
  has "$output" "examined 0 and reduced 1"
  holds '.complete and .failures[0].status == "reduced"'
}

@test "shards at once and a last run give the summary of one run" {
  corpus
  triage in -o whole -j1
  shards=()
  for shard in 1 2 3; do
    triage in --shard "$shard/3" -j2 2>"shard-$shard" 3>&- &
    shards+=($!)
  done
  for shard in "${shards[@]}"; do
    wait "$shard"
  done
  [ "$(cat shard-? | grep -o 'run examined .' | tr -dc 0-9)" = 322 ]
  run -0 triage in -j4
  has "$output" "examined 0 "
  same_summaries whole triage
  for report in whole/*/reduced.ll; do
    diff "$report" "triage/${report#whole/}"
  done
}

@test "shards share out the reductions too" {
  corpus
  triage in --shard 1/2
  holds '(.complete | not) and (.inputs | length) == 4'
  triage in --shard 2/2
  rm -r triage/????????????
  for shard in 1 2; do
    triage in --shard "$shard/2" 2>&1
  done >log
  [ "$(awk '/^This run/ { sum += $7 } END { print sum }' log)" = 4 ]
  run -0 triage in
  has "$output" "examined 0 and reduced 0"
}

@test "--known exits 4 only for a new failure, and reduces no known one" {
  corpus
  triage in/b.ll in/deep/e.ll -o earlier
  run -0 triage in/a.ll in/deep in/g.ll --known earlier/summary.json -o quiet
  has "$output" "examined 4 and reduced 0"
  holds '[.failures[] | .new, .status] == [false, "known", false, "known"]' quiet/summary.json
  # A summary of known failures serves as well. in/f.ll has a known signature, but another bug.
  run -4 triage in --known quiet/summary.json
  has "$output" "reduced 2"
  holds '[.failures[] | select(.new).inputs[]] == ["in/c.ll", "in/f.ll"]'
  run -4 triage in --known quiet/summary.json
  run -0 triage in --known triage/summary.json
}

@test "a bare id in --known covers its whole signature" {
  corpus
  amdgpu-reduce check in/f.ll --json - -- ./llc | jq '{failures: [{id: .failure.id}]}' >known.json
  run -0 triage in/f.ll in/deep --known known.json
  has "$output" "reduced 0"
}

@test "mistakes that would leave a job green are errors" {
  corpus
  run -2 triage in --known absent.json
  has "$output" "cannot read absent.json"
  for text in '{"failures": [' '[]' '{"failures": [{"id": "../x"}]}' '{"version": 2, "failures": []}'; do
    echo "$text" >known.json
    run -2 triage in --known known.json
    has "$output" known.json
  done
  run -2 triage absent
  [ ! -e triage ]
  run -2 triage in -o in/a.ll/out
  run -2 amdgpu-reduce triage in/g.ll -mcpu=gfx9999
  has "$output" gfx9999
  echo "amdgpu-reduce triage 2" >triage/journal/format
  run -2 triage in
  has "$output" "later release"
}

@test "a night without inputs is a good night" {
  mkdir in
  echo '{"failures": []}' >known.json
  run -0 amdgpu-reduce triage in --known known.json --github -q
  [ "$output" = "" ]
  holds '. == {version: 1, complete: true, failures: [], gone: [], inputs: []}'
  xmllint --noout triage/junit.xml
}

@test "summaries and annotations are valid whatever the bytes" {
  fake_llc
  name=$'in/\xff\e[1m <a&"b">|`c`,%0A:\r\n::error::x'
  module "$name.ll" "add i32"
  echo "; rude" >>"$name.ll"
  printf 'define \xfe\x01]]>\n' >"$name.bc"
  module in/ünï.ll "urem i32"
  echo earlier >job.md
  GITHUB_STEP_SUMMARY=job.md triage in --github >annotations 2>log
  holds '(.failures | length) == 2 and .inputs[0].path == "in/ünï.ll"'
  [ "$(xmllint --xpath 'count(//testcase[@name != following::testcase/@name])' triage/junit.xml)" = 2 ]
  has "$(xmllint --xpath 'string(//testcase[3]/@name)' triage/junit.xml)" '<a&"b">|`c`'
  for file in triage/summary.{json,md} triage/junit.xml job.md annotations log; do
    iconv -f UTF-8 -t UTF-8 "$file" >/dev/null
  done
  run -1 env LC_ALL=C grep '[[:cntrl:]]' triage/summary.md job.md annotations
  run -1 grep '^ *::' log
  [ "$(wc -l <annotations)" = 3 ]
  [ "$(grep -cE '^::warning file=[^:,]+,line=1,title=Not judged::' annotations)" = 1 ]
  [ "$(grep -cE '^::error file=[^:,]+,line=1,title=[^:,]+::New failure' annotations)" = 2 ]
  has "$(cat annotations)" '%2C%250A%3A'
  # Every row of the two tables has all its cells, and no more.
  [ "$(sed 's/\\.//g' triage/summary.md | grep '^|' | tr -dc '|\n' | uniq | wc -l)" = 2 ]
  [ "$(head -n 2 job.md)" = $'earlier\n# Triage' ]
}

@test "summaries and results fit their schemas" {
  /usr/bin/python3 -c 'import jsonschema' || skip "needs python3-jsonschema"
  corpus
  mkfifo in/fifo.ll
  triage in -o part --shard 1/3
  triage in
  triage in -o later --known triage/summary.json
  fits summary {part,triage,later}/summary.json "$DATA"/released/*/triage/summary.json
  amdgpu-reduce check "$CRASH" --json fails.json
  amdgpu-reduce "$CRASH" --all --anonymize --json all.json
  run -1 amdgpu-reduce in/g.ll --json none.json
  run -2 amdgpu-reduce absent.ll --json error.json
  fits result ./*.json triage/*/result.json "$DATA"/released/*/triage/*/result.json
  jq '.inputs[0].id = null' triage/summary.json >bad
  run -1 fits summary bad
  jq 'del(.failure.id)' fails.json >bad
  run -1 fits result bad
}

@test "a released triage folder resumes, and serves as --known" {
  cp -r "$DATA"/released/triage-1/. .
  chmod -R u+w .
  cp triage/summary.json released.json
  run -0 triage crashes
  has "$output" "and reduced 0"
  rm calls
  triage crashes
  run -1 grep -vx -e --version calls
  essence='[.failures[] | .id, .status, .report, .inputs], [.inputs[] | .path, .status, .id]'
  diff <(jq "$essence" released.json) <(jq "$essence" triage/summary.json)
  run -0 triage crashes -o next --known released.json
  has "$output" "examined 4 and reduced 0"
  triage crashes -o afresh
  diff <(jq "$essence" released.json) <(jq "$essence" afresh/summary.json)
}

@test "a module is an input whatever its name" {
  mkdir odd
  cp "$CRASH" odd/crash-0a1b2c
  cp "$CRASH" odd/attached.ll.txt
  gzip <"$CRASH" >odd/UPPER.LL.GZ
  echo "not a module" >odd/notes.txt
  amdgpu-reduce triage -q odd -o out
  jq -e '[.inputs[].status] == ["fails", "fails", "fails"]' out/summary.json
}

@test "inputs whose results hold no operation are one bug, as each fails without its operations" {
  needs_llvm 19
  mkdir in
  # LLVM 19 crashes on any internal function that nothing calls.
  for copy in 1 2 3 4 5; do
    printf 'define internal i32 @f(i32 %%x) {\n  %%y = add i32 %%x, %d\n  ret i32 %%y\n}\n' "$copy" >"in/$copy.ll"
  done
  run -0 amdgpu-reduce triage in -mcpu=gfx900
  has "$output" "examined 5 and reduced 1"
  holds '[.failures[].inputs | length] == [5]'
}

# bats test_tags=threads
@test "inputs that share a weak failure cost one reduction, and each input keeps its own size" {
  mkdir in
  for number in 1 2 3 4; do
    module "in/weak$number.ll" "fmul fp128" "add i$((8 * number))"
    { cat "$CRASH" && printf 'define void @more%s() {\n  ret void\n}\n' $(seq "$number"); } >"in/plain$number.ll"
  done
  run -0 amdgpu-reduce triage in -o triage -j1 -mcpu=gfx900
  has "$output" "This run examined 8 and reduced 2"
  [[ $(grep -h '"examined".*fsin' triage/journal/* | grep -oP '"instructions": *\K\d+' | sort | xargs) == "52 53 54 55" ]]
}

@test "--no-reports leaves each bug's module, and a later run adds the reports" {
  corpus
  run -0 triage in --no-reports -o out
  id=$(jq -r '.failures[] | select(.signature | test("srem")) | .id' out/summary.json)
  [[ $(echo "out/$id"/*) == "out/$id/reduced.ll out/$id/result.json" ]]
  grep -q srem "out/$id/reduced.ll"
  lacks "$(cat out/summary.md out/junit.xml)" report.md
  run -0 triage in --no-reports -o out
  has "$output" "examined 0 and reduced 0"
  run -0 triage in -o out
  grep -q srem "out/$id/report.md"
  run -0 triage in --no-reports -o out
  has "$output" "examined 0 and reduced 0"
  [[ -e out/$id/report.md ]]
}

@test "a known failure has not gone if its input could not be judged" {
  fake_llc
  module in/a.ll "urem i32"
  module in/b.ll "srem i32"
  triage in -o first --no-reports
  echo 'cut off ]]>' >in/a.ll
  module in/b.ll "add i32"
  run -0 triage in -o triage --known first/summary.json
  has "$output" "1 known failure is no longer seen."
  holds '[.inputs[].status] == ["invalid", "no-failure"] and [.gone[].title] == ["Cannot select srem"]'
}

@test "the unfinished module of a stopped triage is not an input of the same folder, which would delete it" {
  fake_llc
  module in/a.ll "urem i32"
  triage in -o triage --no-reports
  unfinished=triage/$(jq -r '.failures[0].id' triage/summary.json).unfinished.ll
  cp in/a.ll "$unfinished"
  run -2 triage "$unfinished" -o triage --no-reports
  has "$output" "is also output"
  cmp in/a.ll "$unfinished"
}

@test "with --no-reports, a bug's folder has none of the user's folders" {
  fake_llc
  module in/a.ll "urem i32"
  amdgpu-reduce triage in -o triage --no-reports "${FAKE[@]}" "-info-output-file=$PWD/times.txt"
  bug=triage/$(jq -r '.failures[0].id' triage/summary.json)
  has "$(head -n 1 "$bug/reduced.ll")" "-info-output-file=times.txt"
  run -1 grep -rF "$PWD" "$bug"
}

@test "a run with one more compiler does the work on each bug again" {
  fake_llc
  module in/a.ll "urem i32"
  sed 's/99\.0\.0/98.0.0/' llc >other-llc
  chmod +x other-llc
  triage in -o triage --no-reports
  run -0 triage in -o triage --no-reports --also ./other-llc
  has "$output" "examined 0 and reduced 1"
  run -0 triage in -o triage --no-reports --also ./other-llc
  has "$output" "examined 0 and reduced 0"
}
