// dladdr() scans every symbol of LLVM, which takes longer than a small compile. The children of one
// fork server crash at the same few addresses, so they share what it has said.
#pragma once

#include <dlfcn.h>

// Call it before the first fork. Without it nothing is kept.
void symbol_cache_create(void);
// As dladdr(), and as safe in a signal handler.
int symbol_cache_find(const void *address, Dl_info *info);
