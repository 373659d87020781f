#!/usr/bin/env bats
# Files from strangers, and whatever may happen during a run.

load common

# A module whose reduction is slow but steady: it needs every tenth of many stores.
long_job() {
  {
    echo 'define void @f(i32 addrspace(1)* %p) {'
    seq 3000 | sed 's/.*/  store volatile i32 &, i32 addrspace(1)* %p/'
    printf '  ret void\n}\n'
  } >long.ll
  cat >needs.sh <<'EOF'
#!/bin/sh
test "$(grep -c 'store volatile i32 [0-9]*7,' "$1")" = 300
EOF
  chmod +x needs.sh
}

# The same for the engine: the LDS limit is passed only by all of many arrays together.
long_crash() {
  {
    echo '; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s'
    seq 40 | sed 's/.*/@a& = internal addrspace(3) global [412 x i32] undef/'
    echo 'define amdgpu_kernel void @f(i32 %i) {'
    seq 40 | sed 's/.*/  %p& = getelementptr [412 x i32], [412 x i32] addrspace(3)* @a&, i32 0, i32 %i\n  store volatile i32 &, i32 addrspace(3)* %p&/'
    printf '  ret void\n}\n'
  } >long.ll
}

# Starts the tool in the background, marked so that all its descendants can be found.
start() {
  MARK=mark-$BASHPID-$RANDOM
  env --default-signal=INT "TEST_MARK=$MARK" amdgpu-reduce "$@" 2>log 3>&- &
  tool=$!
}

marked() {
  grep -lsxz "TEST_MARK=$MARK" /proc/[0-9]*/environ | cut -d/ -f3
}

none_left() {
  [[ -z $(marked) ]]
}

ends_with() {
  local status=0
  wait "$tool" || status=$?
  cat log
  ((status == $1))
}

@test "a command in a file runs no shell or program, loads nothing and writes nothing" {
  printf '#!/bin/sh\ntouch ran\n' >llc
  chmod +x llc
  echo '-o written-by-response-file' >flags
  {
    # shellcheck disable=SC2016
    echo '; RUN: touch first; ./llc -mcpu=gfx900 -load=./plugin.so @flags -pass-remarks-output=remarks -info-output-file=info -o out.s %s > redirected; $(touch second)'
    sed 1d "$CRASH"
  } >hostile.ll
  run -0 amdgpu-reduce hostile.ll
  has "$output" "-load"
  [[ $(echo *) == "flags hostile.ll hostile.reduced.ll llc" ]]
  [[ $(head -n 1 hostile.reduced.ll) == "; RUN: llc $(target_flags gfx900) < %s" ]]
}

@test "SIGINT and SIGTERM save the best result and leave nothing behind" {
  long_job
  for signal in INT:130 TERM:143; do
    rm -f result.ll
    start long.ll --test needs.sh -o result.ll --json facts.json
    eventually test -s result.ll
    kill "-${signal%:*}" "$tool"
    ends_with "${signal#*:}"
    none_left
    ./needs.sh result.ll
    [[ $(jq -r .status facts.json) == interrupted && -z $(ls "$TMPDIR") ]]
    [[ -z $(find . -name '.amdgpu*') ]]
  done
}

@test "--time-limit gives the best so far, from which a later run resumes" {
  long_job
  run -0 amdgpu-reduce long.ll --test needs.sh --time-limit 3 -o result.ll --json facts.json
  has "$output" "At the time limit"
  ./needs.sh result.ll
  jq -e '.status == "time-limit" and .output.instructions <= 3001' facts.json
  amdgpu-reduce check -q result.ll --test needs.sh
}

@test "after SIGKILL at any moment the output is absent or whole, and no child lives on" {
  long_crash
  for delay in 0 0.02 0.1 0.25 0.45 0.9; do
    rm -f result.ll
    start long.ll -o result.ll -j 4 --skip-passes suspects
    sleep "$delay"
    kill -KILL "$tool" || true # a fast machine may be done
    wait "$tool" || (($? == 137))
    eventually none_left
    [[ ! -e result.ll ]] || amdgpu-reduce check -q result.ll --match "local memory"
  done
}

# bats test_tags=slow
@test "killed engine processes are replaced, and the result is the same" {
  long_crash
  passes=(--passes "cuts,names,linkage")
  amdgpu-reduce -q long.ll "${passes[@]}" --llvm "$(engines | head -n 1)" -o calm.ll
  start long.ll "${passes[@]}" --llvm "$(engines | head -n 1)" -o rough.ll
  eventually test -s rough.ll
  killed=0
  for _ in 1 2 3; do
    for process in $(marked); do
      [[ $(cat "/proc/$process/comm" 2>/dev/null) == engine-* ]] && kill -KILL "$process" && killed=$((killed + 1))
    done
    sleep 0.2
  done
  ends_with 0
  ((killed > 0))
  diff calm.ll rough.ll
}

@test "a full disk gives a message and leaves the last good result" {
  amdgpu-reduce -q "$CRASH" -o result.ll
  cp result.ll good.ll
  run -2 amdgpu-reduce "$CRASH" -o /dev/full
  has "$output" "No space left on device"
  # A limit on the size of files fails a write in the same way.
  run -2 bash -c 'ulimit -S -f 0; exec amdgpu-reduce "$@"' - "$CRASH" -o result.ll
  has "$output" "cannot write result.ll"
  cmp good.ll result.ll
  [[ -z $(find . -name '.amdgpu*') ]]
}

# bats test_tags=slow
@test "tests that hang, flood, eat memory or leave children behind are contained" {
  cat >wild-llc <<EOF
#!/bin/bash
test "\$1" = --version && exec $(newest_tool llc) --version
module=\$(cat)
sleep 600 &
grep -q 'call.*llvm.sin' <<<"\$module" && exec $(newest_tool llc) "\$@" <<<"\$module"
echo >>wild
case \$((\$(wc -l <wild) % 3)) in
  0) sleep 600 ;;
  1) yes >&2 ;;
  2) exec tail /dev/zero ;;
esac
EOF
  chmod +x wild-llc
  start "$CRASH" --skip-passes suspects --passes focus,blocks,returns --timeout 1 --memory-limit 512 \
    --oracle cannot-select -o result.ll -- ./wild-llc -mcpu=gfx900
  ends_with 0
  (($(wc -l <wild) >= 3))
  grep 'call.*llvm.sin' result.ll
  eventually none_left
}

@test "a compile that passes the memory limit ends as out of memory" {
  ldd "$BUILD_DIR/amdgpu-reduce" | grep -q 'lib[at]san' && skip "sanitizers cannot run under the limit"
  printf 'define <4096 x i64> @f(<4096 x i64> %%a) {\n  %%b = sdiv <4096 x i64> %%a, %%a\n  %%c = srem <4096 x i64> %%a, %%b\n  ret <4096 x i64> %%c\n}\n' >greedy.ll
  run -0 amdgpu-reduce check greedy.ll -mcpu=gfx900 -O0 --memory-limit 40
  has "$output" "out-of-memory"
}

@test "a crash on garbage that the engine loses is left to the real llc" {
  needs_llvm 19
  ! ldd "$BUILD_DIR/amdgpu-reduce" | grep -q 'lib[at]san' || skip "sanitizers cannot run past such a read"
  # GlobalISel takes an intrinsic that this release lacks for a chain call, and reads past its arguments.
  cat >in.ll <<'END'
declare i32 @llvm.amdgcn.prng.b32(i32)

define i32 @f(i32 %x) {
  %y = add i32 %x, 1
  %r = call i32 @llvm.amdgcn.prng.b32(i32 %y)
  ret i32 %r
}
END
  run amdgpu-reduce in.ll --llvm 19 -o result.ll -mcpu=gfx1100 -global-isel -O0
  has "$output" "Failure: "
  # What it finds there is chance, so the one other true answer is that.
  [[ $status == 0 || ${lines[-1]} == *"comes and goes"* ]]
}

@test "a failure that comes and goes is noticed, and the result still fails" {
  cat >moody.sh <<'EOF'
#!/bin/sh
echo >>calls
grep -q 'call.*llvm.sin' "$1" && test $(($(wc -l <calls) % 3)) != 0
EOF
  chmod +x moody.sh
  run -0 amdgpu-reduce "$CRASH" --test moody.sh -j 1 -o result.ll
  has "$output" "the failure comes and goes"
  grep 'call.*llvm.sin' result.ll
  [[ $(grep -c '^  ' result.ll) == 2 ]]
}

@test "a failure that goes for good yields no result" {
  cat >fading.sh <<'EOF'
#!/bin/sh
echo >>calls
test "$(wc -l <calls)" -lt 4
EOF
  chmod +x fading.sh
  run -1 amdgpu-reduce "$CRASH" --test fading.sh -j 1 -o result.ll
  has "$output" "the failure does not repeat"
  [[ ! -e result.ll ]]
}

@test "use-list order is kept where LLVM can, and else the tool says that it cannot be" {
  needs_llvm 19 22
  # Stands for a compiler whose failure needs the order that the directive gives.
  cat >picky-llc <<EOF
#!/bin/bash
test "\$1" = --version && exec $(llvm_tool 22 llc) --version
module=\$(cat)
grep -q uselistorder <<<"\$module" && exec $(llvm_tool 22 llc) "\$@" <<<"\$module"
exit 0
EOF
  chmod +x picky-llc
  cat >ordered.ll <<'EOF'
define double @f(double %x, double %y) {
  %a = fmul double %x, %y
  %b = fadd double %x, %a
  %c = call double @llvm.sin.f64(double %b)
  %d = fsub double %c, %y
  ret double %d
  uselistorder double %x, { 1, 0 }
}
declare double @llvm.sin.f64(double)
EOF
  run -0 amdgpu-reduce ordered.ll --llvm 22 -o result.ll -- ./picky-llc -mcpu=gfx900
  has "$output" "depends on use-list order"
  grep uselistorder result.ll
  run -1 amdgpu-reduce ordered.ll --llvm 19 -o other.ll -- ./picky-llc -mcpu=gfx900
  has "$output" "use-list order"
  [[ ! -e other.ll ]]
  run -0 amdgpu-reduce ordered.ll --llvm 22 -o - --test grep --test-arg uselistorder
  has "$output" "depends on use-list order"
}

@test "input past the limit is refused, a gzip bomb included" {
  truncate -s 3G huge.ll
  run -2 amdgpu-reduce huge.ll
  has "$output" "2 GiB"
  head -c 64M /dev/zero | tr '\0' ' ' | gzip -1 >part.gz
  for _ in $(seq 40); do cat part.gz; done >bomb.ll.gz
  run -2 amdgpu-reduce bomb.ll.gz
  has "$output" "2 GiB"
}

@test "a signal or the time limit ends a wait for standard input" {
  mkfifo silent
  exec 7<>silent
  run -2 amdgpu-reduce - --time-limit 0.2 <silent
  # Without --foreground, timeout also sends SIGCONT. That signal can discard the SIGSTOP with which
  # LeakSanitizer halts an exiting process, and LeakSanitizer then waits for ever.
  run -143 timeout --foreground --preserve-status -k 60 0.5 amdgpu-reduce - <silent
  exec 7>&-
}
