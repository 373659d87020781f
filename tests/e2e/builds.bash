# What the tests of watched commands share.
# shellcheck shell=bash disable=SC2034

needs() {
  local program
  for program; do
    command -v "$program" >/dev/null || skip "needs $program"
  done
  ! ldd "$BUILD_DIR/amdgpu-reduce" | grep -q 'lib[at]san' || skip "sanitizers cannot run in a build"
}

# Sets `clang` to one of a release that the build has, and `hip` to its flags for a GPU without ROCm.
a_clang() {
  release=19
  has_llvm 19 || release=23
  needs "clang-$release"
  needs_llvm $release
  clang=clang-$release
  hip=(-x hip -O2 -nogpulib -nogpuinc --offload-device-only)
}

# In the last line of an inlined template, a sine that cannot be selected.
wave_source() {
  cat >"$1" <<'EOF'
template <class T> __attribute__((device)) T secret_wave(T x) {
  return __builtin_sin(x);
}
__attribute__((global)) void secret_kernel(double *p) {
  p[1] = p[2] * p[3];
  p[0] = secret_wave(p[0]);
}
EOF
}
