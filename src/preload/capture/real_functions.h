// Finds the functions whose places the hooks of this library have taken.
#pragma once

#include <stdbool.h>

typedef void *dlsym_function(void *library, const char *name);

// Returns glibc's own dlsym(), as this library has a hook for that too.
dlsym_function *real_dlsym(void);
// Returns the function of this name that the code at `caller` would reach without the hooks, or
// NULL if no loaded library has one.
void *real_function(const char *name, const void *caller);
// Returns the function of this name in the library that holds `neighbour`, or in one that this
// library needs. Returns NULL if there is none.
void *real_function_beside(const char *name, const void *neighbour);
bool is_hook(const void *function);
bool is_in_main_program(const void *address);
