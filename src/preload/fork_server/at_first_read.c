// This library stops llc or opt where it first reads its standard input.
#include "preload/fork_server/serve.h"

#include <sys/syscall.h>
#include <unistd.h>

INTERPOSED ssize_t read_or_serve(int descriptor, void *bytes, size_t length) __asm__("read");

// Each child returns from serve() to read its own module.
ssize_t read_or_serve(int descriptor, void *bytes, size_t length) {
  static bool has_read_input;
  if (descriptor == STDIN_FILENO && !has_read_input) {
    has_read_input = true;
    if (may_serve())
      serve();
  }
  return syscall(SYS_read, descriptor, bytes, length);
}
