AC_PREREQ([2.69])
AC_INIT([amdgpu-reduce], [2.0.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
# The compiler of conda-forge comes without a plain ar and ranlib.
AC_CHECK_TOOLS([AR], [ar gcc-ar llvm-ar])
AC_CHECK_TOOLS([RANLIB], [ranlib gcc-ranlib llvm-ranlib])
AM_PROG_AR
AC_PROG_AWK
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_DEFUN([REQUIRE_LIBRARY], [
  AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 is missing; on Debian, install $2])])])
REQUIRE_LIBRARY([zlib.h], [zlib1g-dev])
REQUIRE_LIBRARY([jansson.h], [libjansson-dev])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST, such as address,undefined])],
  [AS_CASE([$enableval], [no], [], [yes], [SANITIZER_FLAGS=-fsanitize=address,undefined],
           [SANITIZER_FLAGS=-fsanitize=$enableval])])
AS_IF([test -n "$SANITIZER_FLAGS"],
  [SANITIZER_FLAGS="$SANITIZER_FLAGS -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZER_FLAGS])

FIND_ENGINES

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([the tool will use these LLVMs, and any other shared one that it finds when it runs:$engine_summary])
