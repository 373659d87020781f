#!/usr/bin/env bats
# Of all that fails in a build, the failure of the back end that has stopped it is taken, however
# clang has run that back end.
# shellcheck disable=SC2016,SC2154

load common
load builds

# Sets `opencl` to clang's command for a GPU, and writes two sources that it cannot compile.
two_kernels() {
  a_clang
  opencl="$clang -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -fno-crash-diagnostics"
  printf '%s\n' 'kernel void wave(global double *p) {' '  *p = __builtin_sin(*p);' '}' >sine.cl
  sed s/_sin/_cos/ sine.cl >cosine.cl
}

# takes_the_sine SCRIPT: `output` gets what the tool has printed.
takes_the_sine() {
  run -0 amdgpu-reduce check --json facts.json -- sh -c "$1"
  jq -e '.failure.signature == "cannot select: fsin f64"' facts.json
}

@test "no -Werror, configure check, quoted line or other target takes the place of the crash" {
  two_kernels
  echo 'kernel void idle(void) { int unused; }' >unused.cl
  takes_the_sine "$opencl -Wall -Werror -c unused.cl; $opencl -c sine.cl"
  lacks "$output" "another failure"

  echo 'kernel void probe(void) { __asm volatile("s_no_such_instruction"); }' >probe.cl
  takes_the_sine "$opencl -c probe.cl 2>/dev/null; $opencl -c sine.cl"
  takes_the_sine "$opencl -c cosine.cl >config.log 2>&1; $opencl -c sine.cl"

  sed '1a int status; // on error: -1' sine.cl >quoted.cl
  takes_the_sine "$opencl -Wall -c quoted.cl"

  printf '%s\n' 'define void @f() {' '  call void asm "", "x,~{rax}"(i1024 0)' '  ret void' '}' >host.ll
  host="$(llvm_tool "$release" llc) -mtriple=x86_64-linux-gnu host.ll"
  run ! sh -c "$host"
  takes_the_sine "$host; $opencl -c sine.cl"
  lacks "$output" "another failure"
}

@test "a second failure is named, and --all reduces each once" {
  two_kernels
  build="$opencl -c sine.cl; $opencl -c cosine.cl; $opencl -O1 -c sine.cl"
  takes_the_sine "$build"
  has "$output" "the command had another failure (cannot select: fcos f64); give --all to reduce each one"
  amdgpu-reduce -q --all --json facts.json -- sh -c "$build"
  jq -e '[.results[].failure.signature] == ["cannot select: fsin f64", "cannot select: fcos f64"]' facts.json
}

@test "clang's back end in a response file, in the driver, and with its source on standard input" {
  two_kernels
  seq -f '-I/a/folder/that/is/named/in/order/to/make/the/command/longer/than/a/limit/%g' 1000 >long.rsp
  takes_the_sine "$opencl -fno-integrated-cc1 @long.rsp -c sine.cl"
  takes_the_sine "$opencl -fno-integrated-cc1 -fintegrated-cc1 -c sine.cl"
  takes_the_sine "$opencl -c -x cl - -o sine.o <sine.cl"
  takes_the_sine "cat sine.cl | $opencl -O3 -c -x cl - -o sine.o"
  has "$output" " -O3"
  takes_the_sine "$opencl -ffast-math -c sine.cl"
}

@test "the linker wrapper of clang 19, which generates code in its own process" {
  needs_llvm 19
  needs clang-19 clang-linker-wrapper-19
  printf '%s\n' 'int main(int count, char **words) {' '  double x = count;' \
    '#pragma omp target map(tofrom : x)' '  x = __builtin_sin(x);' '  return x > 0;' '}' >wave.c
  takes_the_sine "clang-19 -O2 -fopenmp --offload-arch=gfx90a -nogpulib -nostdlib wave.c"
}

@test "lld generates code at -O2 under --lto-O1, and quotes no bracket in its archive" {
  two_kernels
  needs "ld.lld-$release"
  mkdir 'build(1)'
  $opencl -flto -c sine.cl -o 'build(1)/sine.o'
  takes_the_sine "ld.lld-$release -shared --lto-O1 -plugin-opt=mcpu=gfx90a build*/sine.o --reproduce=link.tar"
  has "$output" " -O2"
  run -0 amdgpu-reduce check link.tar
  has "$output" "fsin"
}

@test "a compiler that hangs is ended and reduced under --oracle hang" {
  two_kernels
  printf '%s\n' 'kernel void k(void) { __asm volatile(".rept 100000\n.rept 100000\n.set x, 1\n.endr\n.endr"); }' >hang.cl
  # shellcheck disable=SC2086
  run -0 amdgpu-reduce check --oracle hang --timeout 0.5 -- $opencl -c hang.cl
  has "$output" "was still compiling after 0.5 s, and was killed"
  has "$output" "hang"
}

@test "collect as a launcher hides no failure from the run around it" {
  two_kernels
  takes_the_sine "amdgpu-reduce collect -o crashes -- $opencl -c sine.cl"
  grep -q fsin crashes/*.ll
}

@test "triage gives the source, the line and the cause in each summary, and the bugs that have gone" {
  two_kernels
  run ! amdgpu-reduce collect -o monday -- sh -c "$opencl -c cosine.cl; $opencl -c sine.cl"
  run -0 amdgpu-reduce triage monday -o first --github
  has "$output" "file=sine.cl,line=2"
  jq -e '.failures | map([.source, .line, .cause]) | sort ==
    [["cosine.cl", 2, "compiler"], ["sine.cl", 2, "compiler"]]' first/summary.json
  grep -E '[^a-z]sine\.cl:2.*compiler|compiler.*[^a-z]sine\.cl:2' first/summary.md
  grep -F 'file="sine.cl"' first/junit.xml

  run ! amdgpu-reduce collect -o tuesday -- sh -c "$opencl -c sine.cl"
  run -0 amdgpu-reduce triage tuesday -o second --known first/summary.json
  has "$output" "1 known failure is no longer seen."
  jq -e --slurpfile first first/summary.json \
    '[.gone[].id] == [$first[0].failures[] | select(.source == "cosine.cl").id]' second/summary.json
}
