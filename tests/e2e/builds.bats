#!/usr/bin/env bats
# A command in place of an input, and `collect`.
# shellcheck disable=SC2016,SC2154

load common
load builds

is_the_sine() {
  jq -e '.failure.signature == "cannot select: fsin f64" and .failure.cause == "compiler" and
    .confirmed and .output.instructions == 2' facts.json
}

@test "clang's command gives the result, the place in the source and the cause, from a read-only tree" {
  a_clang
  mkdir source && wave_source source/wave.hip && chmod -R a-w source
  run -0 amdgpu-reduce --json facts.json -- "$clang" "${hip[@]}" --offload-arch=gfx90a -c source/wave.hip -o wave.o
  chmod -R u+w source
  is_the_sine
  has "$output" "In the source: source/wave.hip:2 or near it, in secret_wave"
  has "$output" "called from source/wave.hip:6, in secret_kernel"
  has "$output" "This is a bug in the compiler."
  jq -e '[.source[].line] == [2, 6]' facts.json
  grep -q "; LLVM $release\\." reduced.ll
  [[ $(echo ./*) == "./facts.json ./reduced.ll ./source" && -z $(find "$TMPDIR" -name 'amdgpu-reduce*') ]]
}

@test "the module is the optimized one, of the GPU that fails" {
  a_clang
  cat >two.hip <<'EOF'
static __attribute__((device)) double folded(double x) { return __builtin_sin(x); }
__attribute__((global)) void k(double *p) {
  p[0] = folded(0.25);
#ifdef __gfx1030__
  p[1] = __builtin_cos(p[1]);
#endif
}
EOF
  amdgpu-reduce -q --report bug -- "$clang" "${hip[@]}" --offload-arch=gfx1030 --offload-arch=gfx1010 -c two.hip
  jq -e '.failure.signature == "cannot select: fcos f64"' bug/result.json
  head -n 1 reduced.ll | grep -q gfx1030
  grep -qE "It comes from a build for gfx1010, gfx1030 with .*clang version $release" bug/report.md
}

@test "an error of the program is called so, with the GPUs that have what it lacks" {
  a_clang
  cat >tile.cl <<'EOF'
kernel void k(global int *p) {
  local int tile[20000];
  tile[p[0]] = p[1];
  p[2] = tile[p[3]];
}
EOF
  run -0 amdgpu-reduce --report bug -- "$clang" -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -c tile.cl
  has "$output" "This is probably an error in the program"
  has "$output" "The input needs: 80000 bytes, and the limit is 65536."
  has "$output" "tile.cl:"
  grep -q "probably no compiler bug" bug/report.md
  jq -e '.failure.cause == "program"' bug/result.json

  cat >lacks.ll <<'EOF'
define i32 @f(i32 %a) {
  %r = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %a, i32 %a, i1 false)
  ret i32 %r
}
declare i32 @llvm.amdgcn.sdot4(i32, i32, i32, i1)
EOF
  run -0 amdgpu-reduce lacks.ll -mcpu=gfx900 --json facts.json
  has "$output" "Compiles for: gfx906"
  jq -e '.failure.cause == "program"' facts.json
}

@test "--anonymize leaves no name in any file, and says which to send" {
  a_clang
  mkdir out "$TMPDIR/with: blank" && wave_source secret.hip && cd out
  run -0 env "TMPDIR=$TMPDIR/with: blank" amdgpu-reduce --anonymize --report bug --json facts.json -- \
    "$clang" "${hip[@]}" -g --offload-arch=gfx90a -c ../secret.hip
  has "$output" "Safe to share: reduced.ll, bug/, facts.json"
  run -1 grep -r secret .
}

@test "a command that does not fail in the back end ends with its last lines" {
  a_clang
  run -1 amdgpu-reduce -- sh -c 'echo all is well'
  has "$output" "the command succeeds"
  has "$output" "all is well"
  echo 'int broken(' >broken.hip
  run -1 amdgpu-reduce -- "$clang" "${hip[@]}" --offload-arch=gfx90a -c broken.hip
  has "$output" "broken.hip:1"
  echo '#pragma clang __debug crash' >front.hip
  run -1 amdgpu-reduce check -- "$clang" "${hip[@]}" --offload-arch=gfx90a -c front.hip
  has "$output" "C-Vise"
  run -2 amdgpu-reduce -- no-such-build
  run -2 amdgpu-reduce collect -- true
}

@test "a toolchain without llc compiles with its clang" {
  a_clang
  wave_source wave.hip
  mkdir -p toolchain/bin
  cp "$(realpath "$(command -v "$clang")")" toolchain/bin/clang
  private_tool own
  run -0 own/amdgpu-reduce --json facts.json -- toolchain/bin/clang "${hip[@]}" --offload-arch=gfx90a -c wave.hip
  has "$output" "Using $PWD/toolchain/bin/clang"
  is_the_sine
}

@test "collect passes a parallel build through, and triage takes what it leaves" {
  a_clang
  needs make "ld.lld-$release"
  wave_source one.hip
  sed s/_sin/_cos/ one.hip >two.hip
  sed s/__builtin_sin// one.hip >fine.hip
  printf 'all: one.o two.o fine.o\n%%.o: %%.hip\n\t%s --offload-arch=gfx90a -c $< -o $@\n' \
    "$clang ${hip[*]} --no-gpu-bundle-output" >Makefile
  run -2 env -u MAKEFLAGS amdgpu-reduce collect -o crashes -- make -k -j3
  has "$output" "Cannot select"
  [[ -e fine.o && $(find crashes -type f | wc -l) == 2 ]]
  run -0 amdgpu-reduce collect -o crashes -- "$clang" "${hip[@]}" --offload-arch=gfx90a -E fine.hip
  rm ./*.hip
  amdgpu-reduce triage -q crashes --fail-on-unjudged
  jq -e '[.failures[].signature] | sort == ["cannot select: fcos f64", "cannot select: fsin f64"]' triage/summary.json

  # A file cannot have a program run, nor pass with a failure other than the build's.
  printf '#!/bin/sh\ntouch ran\n' >clang && chmod +x clang && ln -s clang llc
  input=$(grep -l fsin crashes/*)
  sed "s|^; Compiler: .*|; Compiler: $PWD/clang|" "$input" >moved.ll
  run -0 amdgpu-reduce check moved.ll
  has "$output" "another LLVM $release stands in"
  [[ ! -e ran ]]
  sed -i "s/^; LLVM $release:/; LLVM 99:/" moved.ll
  run -2 amdgpu-reduce check moved.ll
  has "$output" "--llvm PREFIX"
  sed '/^; Printed/s/fsin/fexp/' "$input" >other.ll
  run -1 amdgpu-reduce check other.ll
  has "$output" "could not be reproduced"
}

@test "lld's command, its log and its archive, of which no flag that touches a file is run" {
  a_clang
  needs "ld.lld-$release"
  wave_source wave.hip
  "$clang" "${hip[@]}" --offload-arch=gfx90a --no-gpu-bundle-output -emit-llvm -c wave.hip -o wave.bc
  link=("ld.lld-$release" -shared -plugin-opt=mcpu=gfx90a wave.bc -o wave.so)
  amdgpu-reduce -q --json facts.json -- "${link[@]}"
  is_the_sine
  "${link[@]}" --reproduce=link.tar "--Map=$PWD/map" "-plugin-opt=-info-output-file=$PWD/info" 2>link.log || true
  rm -f map info
  run -0 amdgpu-reduce link.tar --json facts.json
  is_the_sine
  has "$output" "dropped"
  [[ ! -e map && ! -e info ]]
  run -0 amdgpu-reduce check wave.bc --log link.log
  has "$output" "-mcpu=gfx90a"
  tar -xf link.tar
  run -2 amdgpu-reduce link/response.txt
  has "$output" "amdgpu-reduce -- ld.lld @FILE"
}

@test "a script's llc: its file is not overwritten, and standard input is seen, also from a pipe" {
  a_clang
  llc="$(llvm_tool "$release" llc) -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -o /dev/null"
  cp "$CRASH" reduced.ll
  run -2 amdgpu-reduce -- sh -c "$llc reduced.ll"
  has "$output" "is the input itself"
  cmp "$CRASH" reduced.ll
  amdgpu-reduce -q -o result.ll --json facts.json -- sh -c "$llc <reduced.ll"
  jq -e '.confirmed and .output.instructions < 5' facts.json
  run -0 amdgpu-reduce -o result.ll -- sh -c "cat reduced.ll | $llc -O1 -enable-misched=false"
  has "$output" "-O1 -enable-misched=false"
  run -2 amdgpu-reduce --good "$release" --worse vgprs -- sh -c "$llc reduced.ll"
  has "$output" "needs a module as its input"
}

@test "a script's llc that fails on MIR is reduced and collected as MIR" {
  a_clang
  llc="$(llvm_tool "$release" llc) -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900"
  printf '%s\n' '---' 'name: f' 'legalized: true' 'regBankSelected: true' 'tracksRegLiveness: true' 'body: |' '  bb.0:' \
    '    liveins: $vgpr0_vgpr1' '    %0:vgpr(s64) = COPY $vgpr0_vgpr1' '    %1:vgpr(s64) = G_FSIN %0' \
    '    S_ENDPGM 0, implicit %1' '...' >in.mir
  amdgpu-reduce -q -- sh -c "$llc -run-pass=instruction-select in.mir -o /dev/null"
  grep -q G_FSIN reduced.mir
  run amdgpu-reduce collect -o crashes -- sh -c "$llc -run-pass=instruction-select in.mir -o /dev/null"
  amdgpu-reduce check crashes/*.mir --match G_FSIN
  run -1 amdgpu-reduce -- sh -c "cat in.mir | $llc -x mir -run-pass=instruction-select -o /dev/null"
  has "$output" "from a pipe"
}

@test "collect keeps the failure that follows many warnings" {
  a_clang
  wave_source wave.hip
  seq -f '#warning number %g' 40 >>wave.hip
  run amdgpu-reduce collect -o crashes -- "$clang" "${hip[@]}" --offload-arch=gfx90a -c wave.hip
  grep -q '^; Printed: .*fsin' crashes/*.ll
  (($(grep -c '^; Printed' crashes/*.ll) <= 40))
  amdgpu-reduce check crashes/*.ll --match fsin
}

@test "hipcc: a compile, the link of -fgpu-rdc, and CMake with ninja" {
  needs hipcc cmake ninja
  unset AMDGPU_REDUCE_LLVM_PATH
  wave_source wave.hip
  run -0 amdgpu-reduce --json facts.json -- hipcc --offload-arch=gfx90a -c wave.hip
  is_the_sine
  has "$output" "wave.hip:2"
  sed -i '1i #include <hip/hip_runtime.h>' wave.hip
  echo 'int main() {}' >>wave.hip
  hipcc --offload-arch=gfx90a -fgpu-rdc -c wave.hip
  amdgpu-reduce -q --json facts.json -- hipcc --offload-arch=gfx90a -fgpu-rdc --hip-link wave.o
  is_the_sine
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(wave CXX)' 'add_library(wave wave.cpp)' >CMakeLists.txt
  cp wave.hip wave.cpp
  cmake -G Ninja -B build -DCMAKE_CXX_COMPILER=hipcc -DCMAKE_CXX_FLAGS=--offload-arch=gfx90a
  amdgpu-reduce -q --json facts.json -- cmake --build build
  is_the_sine
}

@test "OpenMP, whose back end runs in the linker" {
  needs clang++-23 ld.lld-23 clang-linker-wrapper-23
  needs_llvm 23
  printf '%s\n' 'int main(int n, char **) {' '  double x = n;' '#pragma omp target map(tofrom : x)' \
    '  x = __builtin_sin(x);' '  return x;' '}' >wave.cpp
  run -0 amdgpu-reduce --json facts.json -- clang++-23 -O2 -fopenmp --offload-arch=gfx90a -nogpulib wave.cpp
  is_the_sine
  has "$output" "wave.cpp:4"
}

@test "a program that compiles through hiprtc" {
  needs hipcc g++
  unset AMDGPU_REDUCE_LLVM_PATH
  cat >jit.cpp <<'EOF'
#include <hip/hiprtc.h>
int main(int, char **argv) {
  hiprtcProgram program;
  const char *options[] = {"--offload-arch=gfx90a"};
  hiprtcCreateProgram(&program, argv[1], "jit.hip", 0, nullptr, nullptr);
  hiprtcCompileProgram(program, 1, options);
}
EOF
  g++ -D__HIP_PLATFORM_AMD__ jit.cpp -lhiprtc -o jit
  amdgpu-reduce -q --json facts.json -- ./jit '__global__ void k(double *p) { *p = __builtin_sin(*p); }'
  is_the_sine
  jq -e '.source[0].line == 1' facts.json
  # This one only reaches the program's log, and the program ends well.
  amdgpu-reduce -q --json facts.json -- ./jit \
    '__global__ void k(int *p) { __shared__ int t[20000]; t[p[0]] = 1; p[1] = t[p[2]]; }'
  jq -e '.failure.cause == "program"' facts.json
  run -1 amdgpu-reduce -- ./jit '__global__ void k() {}'
  [[ -z $(find "$TMPDIR" -name 'amdgpu-reduce*') ]]
}

@test "triage warns of all that it has not judged, and can go red for it" {
  mkdir empty crashes crashes/amdgcn crashes/amdgcn/bitcode
  run -0 amdgpu-reduce triage empty --fail-on-unjudged
  has "$output" "nothing to triage"
  echo 'a log' >crashes/build.txt
  cp "$CRASH" crashes/amdgcn/bitcode/ocml.bc
  run -5 amdgpu-reduce triage crashes --fail-on-unjudged
  has "$output" "warning: skipped crashes/build.txt"
  has "$output" "warning: skipped crashes/amdgcn/bitcode/ocml.bc"
  cp "$CRASH" crashes/crash.ll
  run -0 amdgpu-reduce triage crashes --fail-on-unjudged
  echo 'define nonsense' >crashes/bad.ll
  run -0 amdgpu-reduce triage crashes --github
  has "$output" "::warning file=crashes/bad.ll"
  run -5 amdgpu-reduce triage crashes --fail-on-unjudged
  echo '{"failures": []}' >known.json
  run -4 amdgpu-reduce triage crashes --fail-on-unjudged --known known.json
}

@test "IR in a log, a GPU in a comment, a report's second command, and opt piped into llc" {
  sine=$'define double @f(double %x) {\n  %y = call double @llvm.sin.f64(double %x)\n  ret double %y\n}\n'
  sine+='declare double @llvm.sin.f64(double)'
  printf '%s\n' 'compiling shader 7' '; *** IR Dump After A ***' 'define void @f() {' '  ret void' '}' \
    '; *** IR Dump After B ***' "$sine" 'Aborted' >driver.log
  amdgpu-reduce check -q driver.log -mcpu=gfx900 --match fsin
  sed 's/$/  /' driver.log | amdgpu-reduce check -q - -mcpu=gfx900 --match fsin
  printf '; built for gfx1030\n%s\n' "$sine" >comment.ll
  run -0 amdgpu-reduce check comment.ll
  has "$output" "-mcpu=gfx1030"
  printf '```\nopt -passes=verify in.ll\nllc -mcpu=gfx90a in.ll\n```\n\n```llvm\n%s\n```\n' "$sine" >report.md
  run -0 amdgpu-reduce check report.md
  has "$output" "-mcpu=gfx90a"
  # llc compiles no available_externally function, unless opt has put its code into another.
  printf '%s\n' '; RUN: opt -passes=inline %s | llc -mtriple=amdgcn -mcpu=gfx900' \
    "${sine/define/define available_externally}" 'define double @g(double %x) {' \
    '  %y = call double @f(double %x)' '  ret double %y' '}' >piped.ll
  run -0 amdgpu-reduce check piped.ll --match fsin
  has "$output" "fails only on the output of opt"
}

@test "a build log, preprocessed source and unoptimized bitcode show the command that would work" {
  a_clang
  wave_source wave.hip
  "$clang" "${hip[@]}" --offload-arch=gfx90a -fno-crash-diagnostics -c wave.hip 2>build.log || true
  "$clang" "${hip[@]}" --offload-arch=gfx90a -E wave.hip -o wave.hipi
  for input in build.log wave.hipi; do
    run -2 amdgpu-reduce "$input"
    has "$output" "amdgpu-reduce -- "
  done
  "$clang" "${hip[@]}" --offload-arch=gfx90a --no-gpu-bundle-output -emit-llvm -Xclang -disable-llvm-passes \
    -c wave.hip -o early.bc
  run -0 amdgpu-reduce check early.bc
  has "$output" "has not been through clang's optimizer"
}

@test "the flags in a response file of llc count" {
  needs_llvm 19
  needs llc-19
  printf '%s\n' 'declare double @llvm.sin.f64(double)' 'define double @wave(double %x) {' \
    '%y = call double @llvm.sin.f64(double %x)' 'ret double %y' '}' >wave.ll
  echo 'wave.ll -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel -o wave.s' >flags
  run -0 amdgpu-reduce check -- llc-19 @flags
  has "$output" "failure:   cannot select: intrinsic llvm.amdgcn.sin"
}

@test "a link in another folder gives its module under a relative TMPDIR" {
  a_clang
  needs "ld.lld-$release"
  mkdir tmp build
  echo 'kernel void wave(global double *p) { *p = __builtin_sin(*p); }' >wave.cl
  "$clang" -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -c -emit-llvm wave.cl -o build/wave.bc
  TMPDIR=tmp run amdgpu-reduce collect -o crashes -- env -C build LLVM_DISABLE_SYMBOLIZATION=1 \
    "ld.lld-$release" -shared wave.bc -plugin-opt=mcpu=gfx90a -o wave.so
  grep -q llvm.sin crashes/*.ll
}

@test "a list of dependencies on standard output stays out of the module" {
  a_clang
  echo 'kernel void wave(global double *p) { *p = __builtin_sin(*p); }' >wave.cl
  run -0 amdgpu-reduce check -- "$clang" -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -fno-crash-diagnostics \
    -MD -MF - -c wave.cl
  has "$output" "failure:   cannot select: fsin"
}

@test "bitcode that cannot be written is no failure of the optimizer" {
  a_clang
  echo 'kernel void one(global int *p) { *p = 1; }' >one.cl
  run -1 amdgpu-reduce -- "$clang" -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -c -emit-llvm one.cl -o missing/one.bc
  has "$output" "no failure of LLVM's AMDGPU optimizer or back end was seen"
}

@test "an opt that fails after it has overwritten its input is told so" {
  needs_llvm 19
  needs opt-19
  printf '%s\n' 'target triple = "amdgcn-amd-amdhsa"' '@fixed = addrspace(3) global i32 undef, !absolute_symbol !0' \
    '@free = addrspace(3) global i32 undef' 'define amdgpu_kernel void @k() {' 'store i32 1, ptr addrspace(3) @fixed' \
    'store i32 1, ptr addrspace(3) @free' 'ret void' '}' '!0 = !{i32 0, i32 1}' >original.ll
  # A fatal error leaves the output empty, and a signal removes it.
  for pass in amdgpu-lower-module-lds trigger-crash-module; do
    cp original.ll in.ll
    LLVM_DISABLE_SYMBOLIZATION=1 run -1 amdgpu-reduce -- opt-19 -passes=$pass -S in.ll -o in.ll
    has "$output" "its input file is empty or gone"
  done
}

@test "an error of lld's back end is taken although only the bitcode names the GPU" {
  a_clang
  needs "ld.lld-$release"
  echo 'kernel void big(global int *p) { local int t[30000]; t[p[0]] = p[1]; p[2] = t[p[3]]; }' >big.cl
  "$clang" -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -flto -c big.cl -o big.bc
  run -0 amdgpu-reduce check -- "ld.lld-$release" -shared big.bc -o big.so
  has "$output" "failure:   local memory exceeds limit"

  echo 'void f(void) { __asm__("nonsense"); }' >host.c
  "$clang" -flto -c host.c -o host.bc
  run -1 amdgpu-reduce collect -o crashes -- "ld.lld-$release" -shared host.bc -o host.so
  [[ -z $(ls crashes) ]]
}

@test "text that clang prints on standard output stays out of the module" {
  a_clang
  printf '%s\n' 'struct pair { double a, b; };' \
    '__attribute__((global)) void wave(pair *p) { p->a = __builtin_sin(p->b); }' >wave.hip
  run -0 amdgpu-reduce check -- "$clang" "${hip[@]}" --offload-arch=gfx90a -fno-crash-diagnostics \
    -Xclang -fdump-record-layouts -c wave.hip
  has "$output" "failure:   cannot select: fsin"
}

@test "a crash in ThinLTO is taken although another module has had an error before it" {
  a_clang
  needs "ld.lld-$release"
  echo 'kernel void large_one(global int *p) { local int t[30000]; t[p[0]] = p[1]; p[2] = t[p[3]]; }' >big.cl
  echo 'kernel void wave(global double *p) { *p = __builtin_sin(*p); }' >wave.cl
  for name in big wave; do
    "$clang" -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -flto=thin -c $name.cl -o $name.bc
  done
  LLVM_DISABLE_SYMBOLIZATION=1 run -0 amdgpu-reduce check -- "ld.lld-$release" -shared --threads=1 big.bc wave.bc -o both.so
  has "$output" "exceeds limit"
  has "$output" "failure:   cannot select: fsin"
}
