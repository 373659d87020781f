// A hook takes the place of a function for the dynamic linker. A program may also ask dlsym() for
// that function, as hiprtc and Python's ctypes do. The program then gets a wrapper, which watches
// the call as the hook does, and passes it to the copy that was looked up. If a process has two
// copies of such a function, only the copy that is looked up first is watched.
#include "preload/capture/back_end_hooks.h"
#include "preload/capture/comgr_hooks.h"
#include "preload/capture/driver_socket.h"
#include "preload/capture/real_functions.h"

#include <dlfcn.h>
#include <stdatomic.h>

// Returns what a lookup in the global scope finds without the hooks. That lookup ends with the
// caller's own libraries, which are not in the global scope if they were opened with RTLD_LOCAL.
static void *look_past_hook(const char *name, const void *caller) {
  void *global = real_dlsym()(RTLD_NEXT, name),
       *function = global ? global : real_function_beside(name, caller);
  // A failed lookup is repeated, so that the caller finds its cause in dlerror().
  return function ? function : real_dlsym()(RTLD_NEXT, name);
}

static void *look_up(void *library, struct wrapped_function *wrapped, const void *caller) {
  void *real = real_dlsym()(library, wrapped->name), *first = NULL;
  // A lookup in the global scope finds our own hook first, and wrapping that would report each call
  // twice.
  if (real && is_hook(real))
    real = look_past_hook(wrapped->name, library == RTLD_DEFAULT ? caller : NULL);
  bool is_watched =
      real && (atomic_compare_exchange_strong(&wrapped->real, &first, real) || first == real);
  return is_watched ? wrapped->wrapper : real;
}

// Compares the names without strcmp(), as a sanitizer calls dlsym() before its own strcmp() works.
static struct wrapped_function *find_wrapped(struct wrapped_function *all, const char *name) {
  for (; all->name; all++) {
    const char *one = all->name, *other = name;
    while (*one && *one == *other)
      one++, other++;
    if (*one == *other)
      return all;
  }
  return NULL;
}

// The real dlsym() reads its return address to learn who asks, so the last call must be a jump. The
// makefile turns that optimization on whatever CFLAGS says.
INTERPOSED void *dlsym(void *library, const char *name) {
  struct wrapped_function *wrapped = find_wrapped(comgr_functions, name);
  if (!wrapped)
    wrapped = find_wrapped(back_end_functions, name);
  const void *caller = __builtin_return_address(0);
  // A library that asks for the next copy has a hook of its own, as a tracer does. The copy after
  // ours may be that very hook, so only the real dlsym() can answer.
  if (wrapped && (library != RTLD_NEXT || is_in_main_program(caller)))
    return look_up(library, wrapped, caller);
  return real_dlsym()(library, name);
}
