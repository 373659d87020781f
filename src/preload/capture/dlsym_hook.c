// A program may ask dlsym() for a function that has a hook, as hiprtc and Python's ctypes do. It
// then gets a wrapper. If a process has two copies of such a function, only the copy that is looked
// up first is watched.
#include "preload/capture/back_end_hooks.h"
#include "preload/capture/comgr_hooks.h"
#include "preload/capture/driver_socket.h"
#include "preload/capture/real_functions.h"

#include <dlfcn.h>
#include <stdatomic.h>

static void *look_up(void *library, struct wrapped_function *wrapped) {
  void *real = real_dlsym()(library, wrapped->name), *first = NULL;
  // A lookup in the global scope finds our own hook first, and wrapping that would report each call
  // twice.
  if (real && is_hook(real))
    real = real_dlsym()(RTLD_NEXT, wrapped->name);
  bool is_watched =
      real && (atomic_compare_exchange_strong(&wrapped->real, &first, real) || first == real);
  return is_watched ? wrapped->wrapper : real;
}

// A sanitizer calls dlsym() before its own strcmp() works.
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
  if (wrapped || (wrapped = find_wrapped(back_end_functions, name)))
    return look_up(library, wrapped);
  return real_dlsym()(library, name);
}
