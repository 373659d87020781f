#include "preload/capture/failure_hooks.h"

#include "preload/capture/back_end_hooks.h"
#include "preload/capture/driver_socket.h"
#include "preload/capture/real_functions.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// The hooks keep a copy of the first and the last HALF_BYTES of standard error. The first error is
// near the start, and a crash is at the end. Pages that are never written cost no memory.
enum { HALF_BYTES = 4 << 20 };

static struct {
  // The owner of the copy. A child of vfork() shares this memory, and must leave it alone.
  pid_t process;
  atomic_int holder; // The thread that is using the copy, or 0.
  bool has_crashed, has_exited;
  size_t unsent_bytes; // The count includes the middle of a flood, which is lost.
  char head[HALF_BYTES], tail[HALF_BYTES];
} copy;

// These functions are looked up at the start, because a later dlsym() would clear the message that
// the program is about to fetch from dlerror().
static ssize_t (*next_write)(int descriptor, const void *bytes, size_t length);
static size_t (*_Atomic next_fwrite)(const void *bytes, size_t size, size_t count, FILE *stream);
static void (*next_exit)(int status);

// Locks the copy. Returns false if the hooks must do nothing: nobody watches this process, or a
// signal handler has interrupted a hook in the same thread.
static bool lock_copy(void) {
  if (!copy.process || getpid() != copy.process)
    return false;
  int self = (int)syscall(SYS_gettid);
  for (int holder = 0; !atomic_compare_exchange_strong(&copy.holder, &holder, self); holder = 0) {
    if (holder == self)
      return false;
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
  }
  return true;
}

static void append(const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++, copy.unsent_bytes++)
    (copy.unsent_bytes < HALF_BYTES ? copy.head : copy.tail)[copy.unsent_bytes % HALF_BYTES] =
        bytes[i];
}

static size_t at_most_half(size_t bytes) {
  return bytes < HALF_BYTES ? bytes : HALF_BYTES;
}

// Sends the unsent part of the copy to the driver. The tail is a ring buffer, whose oldest byte is
// the one that would be overwritten next.
static void send_copy(enum capture_event event, int exit_status) {
  size_t head_bytes = at_most_half(copy.unsent_bytes), later_bytes = copy.unsent_bytes - head_bytes,
         oldest = later_bytes > HALF_BYTES ? later_bytes % HALF_BYTES : 0;
  struct driver_event sent = driver_begin_event(event, exit_status);
  driver_send(&sent, copy.head, head_bytes);
  driver_send(&sent, copy.tail + oldest, at_most_half(later_bytes) - oldest);
  driver_send(&sent, copy.tail, oldest);
  driver_end_event(&sent);
  copy.unsent_bytes = 0;
}

// After a crash has begun the process may die at any moment, so each line is sent at once.
static void note_printed(const char *bytes, size_t length, bool begins_crash) {
  int saved_errno = errno;
  if (lock_copy()) {
    append(bytes, length);
    if (begins_crash && !copy.has_crashed)
      send_copy(CAPTURE_CRASHES, 0);
    else if (copy.has_crashed && memchr(bytes, '\n', length))
      send_copy(CAPTURE_PRINTED, 0);
    copy.has_crashed |= begins_crash;
    copy.holder = 0;
  }
  errno = saved_errno;
}

// LLVM writes each of these prefixes at the start of a call to write(), and rustc its own at the
// start of one to fwrite().
static bool begins_crash_report(const char *bytes, size_t length) {
  static const char *const prefixes[] = {
      "LLVM ERROR: ", "Stack dump:", "PLEASE submit a bug report", "UNREACHABLE executed",
      "rustc-LLVM ERROR: "};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (length >= strlen(prefixes[i]) && memcmp(bytes, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return false;
}

INTERPOSED ssize_t write(int descriptor, const void *bytes, size_t length) {
  ssize_t written = next_write ? next_write(descriptor, bytes, length)
                               : syscall(SYS_write, descriptor, bytes, length);
  if (descriptor == STDERR_FILENO && written > 0)
    note_printed(bytes, (size_t)written, begins_crash_report(bytes, (size_t)written));
  return written;
}

// C++'s std::cerr writes through this function, which does not call the public write().
INTERPOSED size_t fwrite(const void *bytes, size_t size, size_t count, FILE *stream) {
  if (!next_fwrite) // The constructor of another library may print before ours has run.
    next_fwrite = real_dlsym()(RTLD_NEXT, "fwrite");
  size_t written = next_fwrite(bytes, size, count, stream);
  if (stream == stderr && written)
    note_printed(bytes, written * size, begins_crash_report(bytes, written * size));
  return written;
}

typedef void assert_fail(const char *condition, const char *file, unsigned line,
                         const char *function);

// Records the message that glibc is about to print. Only an assertion that mentions LLVM begins a
// crash, as the user's own program may have assertions too.
static void note_assertion(const char *condition, const char *file, unsigned line,
                           const char *function) {
  char message[4096];
  snprintf(message, sizeof message, "%s: %s:%u: %s: Assertion `%s' failed.\n",
           program_invocation_short_name, file, line, function ? function : "", condition);
  note_printed(message, strlen(message), strstr(message, "llvm") != NULL);
}

// glibc prints a failed assertion without calling the public write(). The last call here is a tail
// call, so that the stack dump has no frame of this library.
INTERPOSED assert_fail hooked_assert_fail __asm__("__assert_fail");
void hooked_assert_fail(const char *condition, const char *file, unsigned line,
                        const char *function) {
  note_assertion(condition, file, line, function);
  ((assert_fail *)dlsym(RTLD_NEXT, "__assert_fail"))(condition, file, line, function);
}

static bool copy_has_word(const char *word) {
  size_t head_bytes = at_most_half(copy.unsent_bytes);
  return memmem(copy.head, head_bytes, word, strlen(word)) ||
         memmem(copy.tail, at_most_half(copy.unsent_bytes - head_bytes), word, strlen(word));
}

// Tells the driver of an exit that follows a crash, that fails after an error message, or that
// comes within the back end. Other exits are not worth a connection. Both exit() and _exit() lead
// here, so an exit is reported only once.
static void note_exit(int status, void *unused) {
  (void)unused;
  if (!lock_copy())
    return;
  if (!copy.has_exited &&
      (copy.has_crashed ||
       (status && (back_end_is_entered() || copy_has_word("error") || copy_has_word("ERROR")))))
    send_copy(CAPTURE_EXITS, status);
  else if (!copy.has_exited && back_end_is_entered())
    send_copy(CAPTURE_SUCCEEDS, status);
  copy.has_exited = true;
  copy.holder = 0;
}

// lld ends through these two functions, which run no exit handlers.
INTERPOSED void _exit(int status) {
  note_exit(status, NULL);
  if (next_exit)
    next_exit(status);
  for (;;)
    syscall(SYS_exit_group, status);
}

INTERPOSED void _Exit(int status) {
  _exit(status);
}

// Starts an empty copy for this process. A forked child calls this too, so that it does not report
// its parent's output.
static void begin_process(void) {
  copy.process = getpid();
  back_end_forget();
  copy.holder = 0;
  copy.has_crashed = copy.has_exited = false;
  copy.unsent_bytes = 0;
}

void failure_hooks_start(void) {
  next_write = dlsym(RTLD_NEXT, "write");
  next_fwrite = dlsym(RTLD_NEXT, "fwrite");
  next_exit = dlsym(RTLD_NEXT, "_exit");
  if (!driver_is_known())
    return;
  begin_process();
  pthread_atfork(NULL, NULL, begin_process);
  on_exit(note_exit, NULL);
}
