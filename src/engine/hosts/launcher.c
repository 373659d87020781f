// Hosts the engine on a shared libLLVM. `engine-launcher LIBRARY ENGINE` loads that libLLVM, then
// loads the engine's own shared library and calls engine_main().
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("This program is a part of amdgpu-reduce, and is not run by hand.\n", stderr);
    return 2;
  }
  // The engine is not linked to any LLVM, so RTLD_GLOBAL must offer it the library's symbols.
  // RTLD_NOW makes a missing function an error here, and not a crash in a later test.
  void *engine = dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL) ? dlopen(argv[2], RTLD_NOW) : NULL;
  int (*engine_main)(void) = engine ? (int (*)(void))dlsym(engine, "engine_main") : NULL;
  if (engine_main)
    return engine_main();
  fprintf(stderr, "%s\n", dlerror());
  return 1;
}
