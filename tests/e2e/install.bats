#!/usr/bin/env bats
# The installed tool, its man page and its completion, and what configure says.

load common

# A copy of the build tree, so that installing elsewhere does not rebuild the one under test.
copy_build() {
  mkdir copy
  tar -c -C "$BUILD_DIR" --exclude=./.git --exclude=./build --exclude='./amdgpu-reduce-[0-9]*' \
    --exclude='*.log' --exclude='*.trs' --exclude='*_test' --warning=no-file-changed . | tar -x -C copy
  # A build out of tree names its sources by a relative path.
  find copy -name '*.Po' -exec truncate -s 0 {} +
  MAKE_COPY=(env -u MAKEFLAGS -u MAKELEVEL make -s -C copy -o Makefile -o config.status
    "srcdir=$SOURCE_DIR" "top_srcdir=$SOURCE_DIR" "VPATH=$SOURCE_DIR")
}

# configure refuses to build out of a tree that is configured itself.
copy_source() {
  mkdir source
  cp -r "$SOURCE_DIR"/{configure,Makefile.in,build-aux,oracles} source
  (cd "$SOURCE_DIR" && find src -name '*.[ch]' -o -name '*.def') | tar -c -C "$SOURCE_DIR" -T - | tar -x -C source
  chmod -R u+w source
}

@test "an installation runs from anywhere without the build tree, and uninstalls whole" {
  copy_build
  "${MAKE_COPY[@]}" install prefix="/opt/my tools" libexecdir="/opt/my tools/lib/deep" DESTDIR="$PWD/stage"
  cp -a "stage/opt/my tools" moved
  "${MAKE_COPY[@]}" uninstall prefix="/opt/my tools" libexecdir="/opt/my tools/lib/deep" DESTDIR="$PWD/stage"
  [[ -z $(find stage ! -type d) ]]
  rm -rf copy
  ln -s moved/bin/amdgpu-reduce link
  run -0 ./link "$CRASH" --oracle cannot-select -o -
  has "$output" "define double @func"
  ls moved/share/man/man1/amdgpu-reduce.1 moved/share/bash-completion/completions/amdgpu-reduce
}

@test "the man page is well formed, and covers every option, oracle and pass" {
  command -v groff || skip "needs groff"
  run -0 groff -man -ww -z "$SOURCE_DIR/docs/amdgpu-reduce.1"
  [[ -z $output ]]
  sed 's/\\-/-/g' "$SOURCE_DIR/docs/amdgpu-reduce.1" | grep -A1 '^\.TP' >entries
  for list in options oracles passes; do
    names=$(amdgpu-reduce "--list-$list" | cut -d' ' -f1 | grep .)
    for name in $names; do
      grep -qE -- "[ \"]$name([ ,]|$)" entries || { echo "missing: $name" && false; }
    done
  done
}

# completions LINE: what the tab key offers at its end.
completions() {
  # shellcheck source=/dev/null
  source "$SOURCE_DIR/src/cli/completion/amdgpu-reduce"
  read -ra COMP_WORDS <<<"$1"
  COMP_LINE=$1 COMP_POINT=${#1} COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMP_WORDBREAKS=$' \t\n"\'><=;|&(:'
  _amdgpu_reduce amdgpu-reduce || true
  echo "${COMPREPLY[*]}"
}

@test "bash completes commands, options, oracles, passes and GPUs" {
  touch chart.ll
  [[ $(completions "amdgpu-reduce ch") == "check chart.ll" ]]
  [[ $(completions "amdgpu-reduce x.ll --time") == "--timeout --time-limit" ]]
  [[ $(completions "amdgpu-reduce --oracle cann") == cannot-select ]]
  [[ $(completions "amdgpu-reduce --oracle=register-") == "register-allocation register-bank" ]]
  [[ $(completions "amdgpu-reduce --skip-passes names,fl") == "names,flatten names,flags" ]]
  [[ $(completions "amdgpu-reduce x.ll -mcpu=gfx90a") == gfx90a ]]
}

@test "configure names the missing package, and takes the same LLVM only once" {
  copy_source
  config=$(newest_tool llvm-config)
  # shellcheck disable=SC2016
  printf '#!/bin/sh\ntest "$1" = --includedir && echo /nowhere && exit\nexec %q "$@"\n' "$config" >headless
  chmod +x headless
  mkdir build && cd build
  run -1 ../source/configure --disable-dependency-tracking "LLVM_CONFIG=$PWD/../headless"
  has "$output" "install llvm-$("$config" --version | cut -d. -f1)-dev"
  run -0 ../source/configure --disable-dependency-tracking "LLVM_CONFIG=$config $config"
  has "$output" "LLVM $("$config" --version) in "
  [[ $(wc -l <engines/index) == 1 ]]
}

# bats test_tags=slow
@test "an engine builds against a build tree, whose generated headers lie apart" {
  config=$(newest_tool llvm-config)
  includes=$("$config" --includedir)
  [[ -e $includes/llvm/Config/llvm-config.h ]] || skip "the newest LLVM is such a tree already"
  mkdir -p llvm/source/llvm llvm/build/llvm
  ln -s "$includes/llvm-c" llvm/source
  ln -s "$includes/llvm/Config" llvm/build/llvm
  cat >tree-config <<EOF
#!/bin/sh
case \$1 in
  --includedir) echo $PWD/llvm/source ;;
  --cppflags) echo -I$PWD/llvm/source -I$PWD/llvm/build -D_GNU_SOURCE ;;
  *) exec $config "\$@" ;;
esac
EOF
  chmod +x tree-config
  copy_source
  source/configure -q --disable-dependency-tracking CFLAGS=-O0 "LLVM_CONFIG=$PWD/tree-config"
  env -u MAKEFLAGS -u MAKELEVEL make -s -j2 -o Makefile -o config.status \
    AM_MAKEFLAGS="-o Makefile -o config.status" all-local engines/engine{.so,-launcher}
  cp "$BUILD_DIR/amdgpu-reduce" .
  ./amdgpu-reduce check -q "$CRASH" --oracle cannot-select
}

# bats test_tags=slow
@test "an LLVM that cannot be built for costs its own engine, and says why" {
  config=$(newest_tool llvm-config)
  mkdir future
  echo 'void LLVMContextCreate(void) {}' | cc -c -x c - -o future/context.o
  ar cr future/libLLVMAMDGPUCodeGen.a future/context.o
  cat >future-config <<EOF
#!/bin/sh
case \$1 in
  --version) echo 99.1.0 ;;
  --libdir) echo $PWD/future ;;
  --shared-mode) echo static ;;
  --link-static) test \$2 = --system-libs || echo $PWD/future/libLLVMAMDGPUCodeGen.a ;;
  *) exec $config "\$@" ;;
esac
EOF
  chmod +x future-config
  copy_source
  source/configure -q --disable-dependency-tracking CFLAGS=-O0 "LLVM_CONFIG=$PWD/future-config $config /no/such/config"
  run -0 env -u MAKEFLAGS -u MAKELEVEL make -s -j2 -o Makefile -o config.status \
    AM_MAKEFLAGS="-o Makefile -o config.status" all-local engines/engine{.so,-launcher}
  has "$output" "There will be no engine for LLVM 99.1.0"
  cp "$BUILD_DIR/amdgpu-reduce" .
  run -0 ./amdgpu-reduce check "$CRASH"
  has "$output" "the engine for LLVM 99.1.0 could not be built: "
  has "$output" "undefined reference"
}
