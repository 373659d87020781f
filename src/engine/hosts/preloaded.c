// Hosts the engine as a library that is preloaded into an installation's own llc or opt. That
// program knows where its libraries are, and brings the loader and the C library that they need.
#include "engine/root.h"

#include <unistd.h>

// This function replaces the C library's __libc_start_main(). When it is called, the shared
// libraries are initialized, and none of the program's own code has run.
__attribute__((visibility("default"))) int start_program(void) __asm__("__libc_start_main");

int start_program(void) {
  _exit(engine_main());
}
