#include "support/symbol_cache.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

enum { SLOTS = 4093, PROBES = 8 };

// The slots lie in memory that all children share. A child that is killed between setting the two
// flags wastes only its slot.
static struct slot {
  atomic_bool is_taken, is_filled;
  const void *address;
  Dl_info info;
} * slots;

void symbol_cache_create(void) {
  void *shared =
      mmap(NULL, SLOTS * sizeof *slots, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  slots = shared == MAP_FAILED ? NULL : shared;
}

int symbol_cache_find(const void *address, Dl_info *info) {
  struct slot *vacant = NULL;
  // The search ends at the address or at the first free slot, which it claims. No lock is used,
  // because a child may be killed at any time.
  for (size_t i = 0; slots && !vacant && i < PROBES; i++) {
    struct slot *slot = &slots[((uintptr_t)address + i) % SLOTS];
    if (slot->is_filled && slot->address == address) {
      *info = slot->info;
      return 1;
    }
    vacant = atomic_exchange(&slot->is_taken, 1) ? NULL : slot;
  }
  // A call of dladdr() could recurse, because preload/fork_server/serve.c replaces it with this
  // function.
  int found = dladdr1(address, info, NULL, 0);
  if (found && vacant) {
    vacant->address = address;
    vacant->info = *info;
    vacant->is_filled = true;
  }
  return found;
}
