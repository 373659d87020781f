# FIND_ENGINES
# Finds every LLVM with headers. The engine is compiled with those of the oldest, LLVM_CPPFLAGS.
# Two files under engines/ describe each:
#   flags.mk  its compiler and linker flags, for the rules in Makefile.am
#   index     its name, version, prefix, tools, library and that library's size, for the driver
AC_DEFUN([FIND_ENGINES], [
AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of each LLVM to build for, separated by spaces])
AC_ARG_ENABLE([static-llvm],
  [AS_HELP_STRING([--enable-static-llvm], [link LLVM's static libraries even where it has a shared one])])

llvm_configs=$LLVM_CONFIG
if test -z "$llvm_configs"; then
  saved_IFS=$IFS; IFS=$PATH_SEPARATOR
  for folder in $PATH; do
    IFS=$saved_IFS
    for config in "$folder"/llvm-config "$folder"/llvm-config-[[0-9]]*; do
      test -x "$config" && llvm_configs="$llvm_configs $config"
    done
  done
  IFS=$saved_IFS
fi

ENGINES= LINKED_ENGINES= oldest_release=9999 engine_folders= engine_summary= engine_flags= engine_index= engine_advice=
tab=`printf '\t'`
for config in $llvm_configs; do
  includes=`"$config" --includedir 2>/dev/null`
  case " $engine_folders " in *" $includes:`"$config" --libdir 2>/dev/null` "*) continue;; esac
  test -z "$includes" || engine_folders="$engine_folders $includes:`"$config" --libdir`"
  AC_MSG_CHECKING([LLVM of $config])
  PROBE_ENGINE
  if test -n "$problem"; then
    AC_MSG_RESULT([no: $problem])
    test -n "$LLVM_CONFIG" && AC_MSG_WARN([there will be no engine for $config: $problem])
    engine_advice="$engine_advice
  $config: $problem"
    continue
  fi
  AC_MSG_RESULT([$version, $mode])

  name=$version copies=1
  while case " $ENGINES " in *" $name "*) true;; *) false;; esac; do
    copies=`expr $copies + 1`; name=$version-$copies
  done
  ENGINES="$ENGINES $name"
  if test "$release" -lt $oldest_release; then
    oldest_release=$release LLVM_CPPFLAGS=$cppflags
  fi
  case $mode:$library in
    shared:*/libLLVM[[-.]]*) library=`realpath "$library"`; size=`wc -c <"$library"`;;
    *) size=linked LINKED_ENGINES="$LINKED_ENGINES $name";;
  esac
  engine_summary="$engine_summary
  LLVM $name in `"$config" --prefix` ($mode)"
  engine_flags="$engine_flags
ENGINE_CPPFLAGS_$name = $cppflags
ENGINE_LIBS_$name = $libs
ENGINE_LIBRARY_$name = $library"
  engine_index="$engine_index
$name$tab$version$tab`"$config" --prefix`$tab`"$config" --bindir`$tab$library$tab$size"
done

test -n "$ENGINES" || AC_MSG_ERROR([no usable LLVM was found.$engine_advice
The build needs the headers of one LLVM, 14 or later, with the AMDGPU target.
On Debian or Ubuntu, install llvm-dev or llvm-N-dev; for ROCm, rocm-llvm-dev;
or name your own with LLVM_CONFIG=/path/to/llvm-config.])

AC_SUBST([ENGINES])
AC_SUBST([LINKED_ENGINES])
AC_SUBST([LLVM_CPPFLAGS])
AC_SUBST([INCLUDE_ENGINE_FLAGS], ["-include engines/flags.mk"])
AM_SUBST_NOTMAKE([INCLUDE_ENGINE_FLAGS])
AC_CONFIG_COMMANDS([engines], [
  mkdir -p engines
  printf '%s\n' "$engine_flags" >engines/flags.mk
  printf '%s\n' "$engine_index" | sed 1d >engines/index
  rm -f engines/oracles
  ln -s "$ac_abs_top_srcdir/oracles" engines/oracles
], [engine_flags='$engine_flags' engine_index='$engine_index'])
])

# PROBE_ENGINE
# For the LLVM of $config, sets version, mode, libdir, library, cppflags and libs; or problem.
AC_DEFUN([PROBE_ENGINE], [
problem= version=`"$config" --version 2>/dev/null`
release=`echo "$version" | sed 's/[[^0-9]].*//'`
if test -z "$release"; then
  problem="it does not run"
elif test "$release" -lt 14; then
  problem="LLVM $version is older than 14"
elif "$config" --targets-built | grep -qv AMDGPU; then
  problem="it was built without the AMDGPU target"
elif test ! -f "$includes/llvm-c/Core.h"; then
  problem="its headers are missing; install llvm-$release-dev to build with it"
else
  # A build tree keeps its generated headers apart from the others, so there may be two folders.
  cppflags=`"$config" --cppflags | tr ' ' '\n' | sed -n 's/^-I/-isystem /p' | tr '\n' ' '`

  # Only what llc and opt link: a build tree may lack the rest, such as the disassembler.
  components="amdgpucodegen amdgpuasmparser irreader bitwriter passes"
  libdir=`"$config" --libdir`
  mode=`"$config" --shared-mode $components 2>/dev/null`
  test "$enable_static_llvm" = yes || test -z "$mode" && mode=static
  library=`"$config" --link-$mode --libfiles $components 2>/dev/null | tr ' ' '\n' |
           grep -E 'libLLVM(AMDGPUCodeGen|[[-.]])' | sed 1q`
  system_libs=`"$config" --link-$mode --system-libs $components 2>/dev/null`
  libs="-L$libdir -Wl,-rpath,$libdir `"$config" --link-$mode --libs $components 2>/dev/null`"
  # The engine's calls to these are weak, which alone would not take them from an archive.
  for symbol in LLVMParseIRInContext LLVMParseIRInContext2 LLVMInitializeScalarOpts; do
    grep -qrw $symbol "$includes/llvm-c" && libs="-Wl,-u,$symbol $libs"
  done
  # Stack frames are named through the dynamic symbols, as in llc.
  libs="$libs -rdynamic -Wl,--as-needed $system_libs -lstdc++ -lm -ldl"

  # One shared libLLVM is loaded at run time, so nothing is linked to it.
  case $mode:$library in
    shared:*/libLLVM[[-.]]*) ;;
    *)
      saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
      CPPFLAGS="$CPPFLAGS $cppflags" LIBS="$libs -pthread $LIBS"
      AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <llvm-c/Core.h>]], [[LLVMContextCreate();]])], [],
        [problem="its $mode libraries do not link with -lstdc++${system_libs:+ $system_libs}; config.log says which one to install"])
      CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS;;
  esac
  test -n "$library" || problem="it has no $mode libraries; in a build tree, build llc and opt"
fi
])
