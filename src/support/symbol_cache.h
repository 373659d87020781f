// A cache for dladdr(), which scans every symbol of LLVM and so takes longer than a small compile.
// The children of one fork server crash at the same few addresses, so they share the answers.
#pragma once

#include <dlfcn.h>

// Creates the cache. Call this function before the first fork; without that call nothing is cached.
void symbol_cache_create(void);
// Works like dladdr(), and is as safe in a signal handler as dladdr() is.
int symbol_cache_find(const void *address, Dl_info *info);
