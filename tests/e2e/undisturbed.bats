#!/usr/bin/env bats
# A command does under the tool, and under `collect`, exactly what it does alone.
# shellcheck disable=SC2016,SC2154

load common
load builds

# observe NAME PREFIX...: runs the command in `route` behind the prefix, in a fresh copy of ./source
# that always has the same path. NAME gets its status, its output, and the files that it leaves.
# The copy is made of hard links, as OpenMP names a kernel after the inode of its source file.
observe() {
  local status=0
  cp -rl source stage
  mkdir stage/tmp "$1"
  (cd stage && TMPDIR=$PWD/tmp "${@:2}" sh -c "$route") >"$1/output" 2>"$1/errors" </dev/null || status=$?
  echo "$status" >"$1/status"
  # Addresses, and the random part of a temporary file's name, differ between any two runs.
  local random='s/0x[0-9a-f]+/ADDRESS/g; s/-[0-9a-f]{6}\b/-RANDOM/g; s/comgr-[-0-9a-z]+/comgr-RANDOM/g'
  sed -Ei "$random" "$1/output" "$1/errors"
  (cd stage && find . -path ./tmp -prune -o -type f -exec cksum {} + && find tmp) | sed -E "$random" | sort >"$1/files"
  rm -r stage
}

# is_undisturbed COMMAND: compares a run alone with one under `collect`, and with one under the
# reducer. The reducer has a status and streams of its own, and may add lines to device bitcode.
is_undisturbed() {
  route=$1
  echo "route: $route"
  rm -rf alone collected reduced crashes
  observe alone env
  observe collected amdgpu-reduce collect -q -o "$PWD/crashes" --
  diff -r alone collected
  observe reduced amdgpu-reduce check -q --
  diff <(sed -E '/\.bc(\.o)?$/s/.* //' alone/files | sort) <(sed -E '/\.bc(\.o)?$/s/.* //' reduced/files | sort)
}

# both_ways FILE COMMAND: the source in FILE has a sine. The route is tried with it, and without it.
both_ways() {
  is_undisturbed "$2"
  [[ $(<alone/status) != 0 ]]
  grep -q fsin crashes/*.ll
  sed -i s/__builtin_sin// "source/$1"
  is_undisturbed "$2"
  cat alone/errors
  [[ $(<alone/status) == 0 && -z $(ls crashes) ]]
}

opencl_source() {
  mkdir -p source
  echo 'kernel void wave(global double *p) { *p = __builtin_sin(*p); }' >source/wave.cl
  opencl="$clang -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2"
}

hip_source() {
  mkdir -p source
  wave_source source/wave.hip
}

@test "OpenCL, with an object that records its command line and side files" {
  a_clang
  opencl_source
  both_ways wave.cl "$opencl -g -grecord-command-line -frecord-command-line -MD -fstack-usage -c wave.cl"
}

@test "HIP for two GPUs, under make" {
  a_clang
  needs make "ld.lld-$release"
  hip_source
  printf 'wave.o: wave.hip\n\t%s --offload-arch=gfx90a --offload-arch=gfx1030 -c $< -o $@\n' "$clang ${hip[*]}" >source/Makefile
  both_ways wave.hip 'env -u MAKEFLAGS -u MAKELEVEL make'
}

@test "lld with a whole module, and its map and remarks" {
  a_clang
  needs "ld.lld-$release"
  opencl_source
  both_ways wave.cl "$opencl -flto -c wave.cl -o wave.bc &&
    ld.lld-$release -shared -plugin-opt=mcpu=gfx90a wave.bc -o wave.so --Map=map --dependency-file=needs"
}

@test "ThinLTO, of objects and of a library; the module is the one that fails" {
  a_clang
  needs "ld.lld-$release" "llvm-ar-$release"
  opencl_source
  echo 'kernel void fine(global int *p) { *p = 1; }' | tee source/before.cl | sed s/fine/also/ >source/after.cl
  both_ways wave.cl "for name in before wave after; do $opencl -flto=thin -c \$name.cl -o \$name.bc; done
    llvm-ar-$release rc libwave.a.bc wave.bc
    ld.lld-$release -shared --threads=1 -plugin-opt=mcpu=gfx90a before.bc --whole-archive -L. -l:libwave.a.bc after.bc -o wave.so"
}

@test "hipcc in the link of -fgpu-rdc, and under CMake with ninja" {
  needs hipcc cmake ninja
  unset AMDGPU_REDUCE_LLVM_PATH
  hip_source
  sed -i '1i #include <hip/hip_runtime.h>\nint main() {}' source/wave.hip
  both_ways wave.hip 'hipcc --offload-arch=gfx90a -fgpu-rdc -c wave.hip -o wave.bc.o &&
    hipcc --offload-arch=gfx90a -fgpu-rdc --hip-link wave.bc.o -o linked.bc'
  hip_source
  sed "1i #include <hip/hip_runtime.h>" source/wave.hip >source/wave.cpp
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(wave CXX)' 'add_library(wave wave.cpp)' >source/CMakeLists.txt
  both_ways wave.cpp 'cmake -G Ninja -B tmp/build -DCMAKE_CXX_COMPILER=hipcc -DCMAKE_CXX_FLAGS=--offload-arch=gfx90a >/dev/null &&
    cmake --build tmp/build; status=$?; find tmp/build -name "wave*.o" -exec cp {} . \; ; rm -r tmp/build; exit $status'
}

@test "OpenMP" {
  needs clang++-23 ld.lld-23 clang-linker-wrapper-23
  needs_llvm 23
  mkdir source
  printf '%s\n' 'int main(int n, char **) {' '  double x = n;' '#pragma omp target map(tofrom : x)' \
    '  x = __builtin_sin(x);' '  return x;' '}' >source/wave.cpp
  both_ways wave.cpp 'clang++-23 -O2 -fopenmp --offload-arch=gfx90a -nogpulib wave.cpp \
    -Xoffload-linker --unresolved-symbols=ignore-all -Xoffload-linker -zundefs -shared -fPIC -o linked.bc'
}

@test "hiprtc gives the same log and the same code object" {
  needs hipcc g++
  unset AMDGPU_REDUCE_LLVM_PATH
  mkdir source
  cat >jit.cpp <<'EOF'
#include <fstream>
#include <hip/hiprtc.h>
#include <iostream>
int main() {
  std::string source, bytes;
  std::getline(std::ifstream("wave.hip"), source);
  hiprtcProgram program;
  const char *options[] = {"--offload-arch=gfx90a"};
  hiprtcCreateProgram(&program, source.c_str(), "jit.hip", 0, nullptr, nullptr);
  bool fails = hiprtcCompileProgram(program, 1, options);
  size_t size = 0;
  (fails ? hiprtcGetProgramLogSize : hiprtcGetCodeSize)(program, &size);
  bytes.resize(size);
  (fails ? hiprtcGetProgramLog : hiprtcGetCode)(program, bytes.data());
  fails ? std::cout << bytes : std::ofstream("wave.co").flush() << bytes;
  return fails;
}
EOF
  g++ -D__HIP_PLATFORM_AMD__ jit.cpp -lhiprtc -o source/jit
  export AMD_COMGR_CACHE=0
  echo '__global__ void k(double *p) { *p = __builtin_sin(*p); }' >source/wave.hip
  both_ways wave.hip ./jit
  echo '__global__ void k(double *p) { *p = mispelt; }' >source/wave.hip
  is_undisturbed ./jit
  grep -q mispelt collected/output
  [[ -z $(ls crashes) ]]
}

@test "the command inherits ignored signals, limits, closed streams and standard input" {
  needs env
  # The signals from 32 on include two that the C library keeps for itself.
  local report='grep -E "^Sig(Ign|Blk)" /proc/self/status | cut -c 18-; ulimit -n; ls /proc/self/fd; cat'
  state() {
    (trap '' HUP INT && ulimit -Sn 500 && "$@" sh -c "$report" <<<input 2>&- 3>&- 4>&-)
  }
  state env >alone
  state amdgpu-reduce collect -o crashes -- >watched
  grep -qx input alone
  diff alone watched
}

# signalled TARGET SIGNAL ARG...: starts the tool in a group of its own, and once the file `started`
# exists, signals the `process` or the `group`.
signalled() {
  rm -f started
  setsid env --default-signal amdgpu-reduce "${@:3}" >said 2>&1 3>&- &
  local process=$!
  eventually test -e started
  kill "-$2" -- "$([[ $1 == group ]] && echo -)$process"
  status=0
  wait $process || status=$?
}

@test "a signal reaches the command once, and the tool waits for it" {
  needs setsid
  local command='trap "echo $0 >>got" $0; touch started; until [ -e got ]; do sleep 0.05; done; sleep 0.5; touch ended; exit 7'
  for target in process group; do
    for signal in INT TERM HUP; do
      rm -f got ended
      signalled $target $signal collect -o crashes -- bash -c "$command" $signal
      [[ $status == 7 && $(<got) == "$signal" && -e ended ]]
    done
    rm got ended
    signalled $target INT -- bash -c "$command" INT
    [[ $status == 130 && $(<got) == INT && -e ended ]]
  done
}

@test "Ctrl-C lets make remove the target that it has half written" {
  needs make setsid
  printf 'table.h:\n\t@(echo half; touch started; sleep 30) >$@\n' >Makefile
  signalled group INT -- make
  [[ $status == 130 && ! -e table.h ]]
}

@test "collect dies of the signal that has killed its command" {
  needs python3
  run -0 python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
    amdgpu-reduce collect -o crashes -- sh -c 'kill -TERM $$'
  [[ $output == -15 ]]
}

@test "the command keeps the terminal, and its output shows while it runs" {
  needs script
  echo 'test -t 0 -a -t 1 -a -t 2 && read -r answer </dev/tty && echo "heard $answer"' >ask
  run script -qec 'timeout --foreground 20 amdgpu-reduce -- sh ask' /dev/null <<<yes
  has "$output" "heard yes"
  amdgpu-reduce -- sh -c 'echo early; until [ -e go ]; do sleep 0.05; done' 2>&1 | { read -r line && [[ $line == early ]] && touch go && cat; }
}

@test "a process that outlives the command loads its programs and can still print" {
  needs sleep
  local late='(until [ -e go ]; do sleep 0.05; done; /bin/echo late) 3>&- &'
  run -0 bash -c "{ amdgpu-reduce collect -o crashes -- sh -c '$late'; touch go; } 2>&1 | cat"
  [[ $output == late ]]
}

@test "a reader that goes away gives the command SIGPIPE" {
  needs yes
  run -0 timeout 20 bash -c 'amdgpu-reduce collect -o crashes -- yes | head -n 1; echo "${PIPESTATUS[0]}"'
  [[ $output == $'y\n141' ]]
}

@test "a program that asks dlsym() for the next function still gets it" {
  needs cc
  printf '%s\n' '#define _GNU_SOURCE' '#include <dlfcn.h>' \
    'int getuid(void) { return 1 + ((int (*)(void))dlsym(RTLD_NEXT, "getuid"))(); }' >next.c
  cc -shared -fPIC next.c -o next.so -ldl
  run -0 timeout 20 amdgpu-reduce collect -o crashes -- sh -c 'LD_PRELOAD="$LD_PRELOAD ./next.so" id -ru'
  [[ $output == $((UID + 1)) ]]
}

@test "a lookup of a watched function finds what it finds alone" {
  needs cc
  mkdir source
  local lookups=(cc -w -O0 -D_GNU_SOURCE "$DATA/front_ends/lookups.c" -ldl '-Wl,--no-as-needed,-rpath,$ORIGIN' -Lsource)
  for library in real plugin tracer; do
    "${lookups[@]}" -shared -fPIC "-D${library^^}" -o "source/lib$library.so" "${needed[@]}"
    needed=(-lreal)
  done
  "${lookups[@]}" -o source/host
  "${lookups[@]}" -o source/traced -ltracer -lreal
  is_undisturbed ./host
  [[ $(<alone/output) == $'default: none, with a cause\nnext: none, with a cause\nplugin: 7' ]]
  is_undisturbed ./traced
  [[ $(<alone/output) == $'default: 107\nnext: 107\nplugin: 107' ]]
}

@test "a program still finds its message in dlerror() after it has printed and renamed" {
  needs cc
  mkdir source
  printf '%s\n' '#include <dlfcn.h>' '#include <stdio.h>' 'int main(void) {' \
    'dlopen("missing.so", RTLD_NOW); fwrite("cause: ", 1, 7, stderr); puts(dlerror() ? "kept" : "lost");' \
    'dlopen("missing.so", RTLD_NOW); rename("missing", "other"); puts(dlerror() ? "kept" : "lost"); }' >load.c
  cc load.c -o source/load -ldl
  is_undisturbed ./load
  [[ $(<alone/output) == $'kept\nkept' ]]
}
