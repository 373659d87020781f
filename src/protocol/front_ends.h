// Lists the front ends whose LLVM is linked statically, so that no hook can reach it, but which
// keep the module in a cache before they compile it. Any other front end needs no row.
#pragma once

static const struct caching_front_end {
  const char *name;
  // Shell patterns for the file of the module, and for a file that shows that it was compiled.
  const char *module_files, *finished_files;
  const char *llvm_holder; // A part of the name of the library that has LLVM's version in it.
  char level;              // The digit of the -O level at which the front end compiles.
  // The front end passes `features` for the GPUs whose names start with `gpus`.
  const char *gpus, *features;
} caching_front_ends[] = {
    {"Triton", "*.llir", "*.hsaco", "/libtriton.so", '3', "gfx11", "-real-true16"},
};

enum { CACHING_FRONT_END_COUNT = sizeof caching_front_ends / sizeof *caching_front_ends };
