#include "preload/capture/real_functions.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

// Before glibc 2.34, the symbol's version was the first version of glibc on each architecture.
dlsym_function *real_dlsym(void) {
  static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27"};
  static dlsym_function *_Atomic found;
  for (size_t i = 0; !found && i < sizeof versions / sizeof *versions; i++)
    found = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
  return found;
}

bool is_hook(const void *function) {
  static const char anchor;
  Dl_info theirs, ours;
  return dladdr(function, &theirs) && dladdr(&anchor, &ours) && theirs.dli_fbase == ours.dli_fbase;
}

static void *function_in(const char *path, const char *name) {
  void *library = path && *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL,
       *function = library ? real_dlsym()(library, name) : NULL;
  if (library)
    dlclose(library);
  return function && !is_hook(function) ? function : NULL;
}

static struct link_map *object_at(const void *address) {
  struct link_map *object = NULL;
  dladdr1(address, &(Dl_info){0}, (void **)&object, RTLD_DL_LINKMAP);
  return object;
}

// The dynamic linker gives the main program an empty name.
bool is_in_main_program(const void *address) {
  const struct link_map *object = object_at(address);
  return object && !*object->l_name;
}

void *real_function_beside(const char *name, const void *neighbour) {
  const struct link_map *object = object_at(neighbour);
  return function_in(object ? object->l_name : NULL, name);
}

// The caller's own libraries come first, because a process may hold two releases of one library,
// and because RTLD_NEXT does not reach a library that was opened with RTLD_LOCAL, as Python's
// modules are. A caller that has jumped to the hook has left no address, so all others follow.
void *real_function(const char *name, const void *caller) {
  void *function = real_function_beside(name, caller);
  if (!function)
    function = real_dlsym()(RTLD_NEXT, name);
  for (const struct link_map *object = object_at((void *)is_hook); !function && object;
       object = object->l_next)
    function = function_in(object->l_name, name);
  return function;
}
