// This library stops llc in the middle of its input, once it has parsed the preamble and has built
// its tables of names; protocol/fork_call.h has the layout of that input. llc maps the file and
// reads it function by function. So the room for the module is made unreadable, and the first fault
// in it starts the server. Each child fills the room with its own module, and reads on.
#include "preload/fork_server/serve.h"
#include "protocol/fork_call.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char *room;
static struct sigaction handler_of_llvm;
static bool is_child, has_said_something;

static void fill_room(void) {
  if (mprotect(room, ROOM_BYTES, PROT_READ | PROT_WRITE) != 0)
    _exit(1);
  for (ssize_t used = 0, got; (got = read(STDIN_FILENO, room + used, (size_t)(ROOM_BYTES - used)));
       used += got)
    if (got < 0)
      _exit(1);
}

// Any other fault comes again when this handler returns, and then goes to LLVM's handler.
static void on_fault(int number, siginfo_t *fault, void *context) {
  (void)context;
  sigaction(number, &handler_of_llvm, NULL);
  if ((char *)fault->si_addr < room || (char *)fault->si_addr >= room + ROOM_BYTES)
    return;
  serve();
  is_child = true;
  has_said_something = false;
  fill_room();
}

static bool is_standard_input(int descriptor) {
  struct stat file, input;
  return fstat(descriptor, &file) == 0 && fstat(STDIN_FILENO, &input) == 0 &&
         file.st_dev == input.st_dev && file.st_ino == input.st_ino;
}

INTERPOSED void *map_and_guard(void *address, size_t length, int protection, int flags,
                               int descriptor, off_t offset) __asm__("mmap");
INTERPOSED void *map_and_guard_64(void *address, size_t length, int protection, int flags,
                                  int descriptor, off_t offset) __asm__("mmap64")
    __attribute__((alias("mmap")));

void *map_and_guard(void *address, size_t length, int protection, int flags, int descriptor,
                    off_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  char *mapped = (char *)syscall(SYS_mmap, address, length, protection, flags, descriptor, offset);
  if (!room && mapped != MAP_FAILED && length == PADDED_INPUT_BYTES && flags & MAP_PRIVATE &&
      is_standard_input(descriptor) && may_serve()) {
    room = mapped + PREAMBLE_BYTES;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &handler_of_llvm);
    mprotect(room, ROOM_BYTES, PROT_NONE);
  }
  return mapped;
}

INTERPOSED ssize_t note_write(int descriptor, const void *bytes, size_t length) __asm__("write");
ssize_t note_write(int descriptor, const void *bytes, size_t length) {
  has_said_something |= descriptor == STDERR_FILENO;
  return syscall(SYS_write, descriptor, bytes, length);
}

// llc closes its output, which is /dev/null, when all passes have run. After that it only frees its
// tables, which takes as long as the test. An llc that has printed nothing has not failed.
INTERPOSED int close_or_end(int descriptor) __asm__("close");
int close_or_end(int descriptor) {
  struct stat file;
  if (is_child && !has_said_something && fstat(descriptor, &file) == 0 && S_ISCHR(file.st_mode))
    _exit(0);
  return (int)syscall(SYS_close, descriptor);
}
