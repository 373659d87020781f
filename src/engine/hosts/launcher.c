// engine-launcher LIBRARY ENGINE: loads a shared libLLVM, and then the engine's own library.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("This program is a part of amdgpu-reduce, and is not run by hand.\n", stderr);
    return 2;
  }
  void *engine = dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL) ? dlopen(argv[2], RTLD_NOW) : NULL;
  int (*engine_main)(void) = engine ? (int (*)(void))dlsym(engine, "engine_main") : NULL;
  if (engine_main)
    return engine_main();
  fprintf(stderr, "%s\n", dlerror());
  return 1;
}
