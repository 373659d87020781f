// Hosts the engine in a program that is linked to one LLVM at build time. This serves an LLVM that
// is static, or that is split into many shared libraries.
#include "engine/root.h"

int main(void) {
  return engine_main();
}
