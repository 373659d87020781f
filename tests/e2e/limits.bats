#!/usr/bin/env bats
# No work is lost and nothing hangs, whatever the outputs, the compiler or the system's limits do.
# shellcheck disable=SC2016

load common

script() {
  printf '#!/bin/bash\n%s\n' "$2" >"$1" && chmod +x "$1"
}

@test "a run that fails leaves an earlier output as it was, though it has saved along the way" {
  for name in out.ll out.ll.gz; do
    echo precious >$name
    rm -f gone
    script test "[[ -e gone ]] && exit 1; grep -q precious $name || touch gone; sleep 0.1"
    run -1 amdgpu-reduce "$CRASH" --test ./test -o $name
    [[ -e gone && $(cat $name) == precious ]]
  done
}

@test "two outputs cannot have one place, under any two names" {
  mkdir folder
  ln -s out.ll link
  for json in ./out.ll folder/../out.ll link; do
    run -2 amdgpu-reduce "$CRASH" -o out.ll --json $json
    has "$output" "cannot both go to"
  done
  run -2 amdgpu-reduce "$CRASH" -o - --json /dev/stdout
  run -2 amdgpu-reduce "$CRASH" --report bug -o ./bug/test.ll
}

@test "a closed standard output is an error" {
  run -2 bash -c 'amdgpu-reduce "$0" -o - >&-' "$CRASH"
  has "$output" "cannot write to standard output"
  run -2 bash -c 'amdgpu-reduce check "$0" --json - >&-' "$CRASH"
}

@test "--time-limit and SIGTERM end a wait for a compiler's --version" {
  script llc 'touch asked; exec sleep 600'
  run -1 timeout 15 amdgpu-reduce "$CRASH" --time-limit 0.3 -- ./llc
  rm asked
  # --foreground keeps timeout from sending SIGCONT, which can hang LeakSanitizer at the exit.
  timeout --foreground 15 amdgpu-reduce "$CRASH" -- ./llc 3>&- &
  eventually test -e asked
  kill $!
  wait $! || status=$?
  ((status == 143))
}

@test "--time-limit ends a run whose engine is stopped, or never answers" {
  { cat "$CRASH" && seq -f '; a line of padding, so that the module fills a socket: %g' 20000; } >large.ll
  engine=$(engines | head -n 1)
  private_tool . "$engine"
  for fate in "kill -STOP \$\$; exec $(engine_command "$engine")" 'exec sleep 600'; do
    linked_engine . "$engine" "$fate"
    run -1 timeout -s KILL 15 ./amdgpu-reduce large.ll --time-limit 0.3
    has "$output" "stopped before the input was seen to fail"
  done
}

@test "too few descriptors give the result or name the limit" {
  amdgpu-reduce -q "$CRASH" -o right.ll
  local done=0 refused=0
  for limit in $(seq 8 44); do
    run timeout -s KILL 60 bash -c 'ulimit -n $0 && amdgpu-reduce "$1" -o out.ll' "$limit" "$CRASH"
    if ((status == 0)); then
      cmp right.ll out.ll
      done=$((done + 1))
    else
      has "$output" "ulimit -n"
      ((status == 2 || status == 3))
      refused=$((refused + 1))
    fi
  done
  ((done && refused))
}

@test "a result whose confirmation is killed says so" {
  needs_llvm 22
  # The search's tests are forks of llc, and only the confirmation brings a small module here.
  script llc '[[ $* == *-version* ]] || module=$(cat)
((${#module} < 1000)) && [[ $module == *sin* ]] && kill -KILL $$
exec '"$(llvm_tool 22 llc)"' "$@" <<<"$module"'
  run -0 amdgpu-reduce "$CRASH" -j1 -o out.ll -- ./llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
  has "$output" "the result is not confirmed"
  has "$output" "killed"
  lacks "$output" "comes and goes"
}

@test "a limit on the size of files is named, and makes no failure" {
  for limit in 0 1; do
    run bash -c 'ulimit -f $0 && amdgpu-reduce check "$1" --json - 2>&1 | cat' "$limit" "$CRASH"
    lacks "$output" SIGABRT
    [[ $output == *"ulimit -f"* || $output == *'"cannot-select"'* ]]
  done
}

@test "a module does not count as compiling when llc's verifier could not be asked" {
  needs_llvm 19
  run -3 prlimit --fsize=1000 amdgpu-reduce check "$CASES/broken-ir-promote-alloca-nibbles.ll" --llvm 19 -mcpu=gfx90a
  has "$output" "ulimit -f"
}

@test "a limit on processes is named" {
  ((EUID == 0)) || skip "needs root, to run as a user without processes"
  cd "$(mktemp -d -p /tmp)" && chmod 755 .
  mkdir engines
  cp "$BUILD_DIR/amdgpu-reduce" "$CRASH" .
  cp "$BUILD_DIR"/engines/{index,*.so,engine-*} engines
  local refused=0
  for limit in $(seq 1 16); do
    run timeout -s KILL 60 setpriv --reuid 54321 --regid 54321 --clear-groups prlimit --nproc="$limit" \
      ./amdgpu-reduce crash.ll -o -
    if ((status == 0)); then
      has "$output" fsin
    else
      has "$output" "ulimit -u"
      refused=$((refused + 1))
    fi
  done
  rm -r "$PWD"
  ((refused))
}

@test "assembly that includes a pipe is refused; one that includes a file earns a note" {
  mkfifo pipe
  echo 'no such instruction' >file
  for name in pipe file; do
    printf 'define void @f() {\n  call void asm sideeffect ".include \\22%s\\22", ""()\n  ret void\n}\n' $name >$name.ll
  done
  "$(newest_tool opt)" pipe.ll -o pipe.bc
  printf '%s\n' 'module asm ".incbin \22pipe\22"' >top.ll
  for input in pipe.ll pipe.bc top.ll; do
    run -2 timeout 60 amdgpu-reduce check $input -- -mcpu=gfx900 -filetype=obj
    has "$output" "includes pipe, which is no regular file"
  done
  run -0 amdgpu-reduce check file.ll -- -mcpu=gfx900 -filetype=obj
  has "$output" "reads files of this machine"
  has "$output" "inline asm: invalid instruction"
  run -0 amdgpu-reduce -v file.ll -o out.ll -- -mcpu=gfx900 -filetype=obj
  lacks "$output" "did not confirm"
}

@test "the tests that many structure types cost grow no faster than their number" {
  needs_llvm 22
  for count in 50 200; do
    {
      for i in $(seq $count); do
        echo "%s$i = type { [$((16600 / count)) x i32], [$((i % 7 + 1)) x i8] }"
        echo "@g$i = internal addrspace(3) global %s$i poison"
      done
      echo 'define amdgpu_kernel void @k(i32 %x) {'
      seq -f '  store volatile i32 %%x, ptr addrspace(3) @g%g' $count
      printf '  ret void\n}\n'
    } >in.ll
    amdgpu-reduce -q in.ll --llvm 22 -mcpu=gfx900 -j1 -o out.ll --json $count.json
  done
  jq -se '.[1].output.instructions <= 3 and .[1].tests <= 4 * .[0].tests' 50.json 200.json
}

@test "more jobs than processors compile nothing more" {
  for jobs in 1 64; do
    taskset -c "$(taskset -pc $$ | sed 's/.*[ ,-]//')" amdgpu-reduce -q "$CRASH" -j $jobs -o out.ll --json $jobs.json
  done
  jq -se '.[0].tests == .[1].tests' 1.json 64.json
}
