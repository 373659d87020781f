// The engine as a program that is linked to one LLVM: a static one, or one of many libraries.
#include "engine/root.h"

int main(void) {
  return engine_main();
}
