#include "support/map.h"
#include "support/memory.h"

struct map_entry {
  uintptr_t key, value;
};

// Returns the key's entry, or the empty entry in which the key belongs.
static struct map_entry *find(const struct map *map, uintptr_t key) {
  size_t mask = map->capacity - 1;
  // The multiplication spreads keys whose low bits are alike, as those of pointers are.
  size_t slot = (size_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & mask;
  while (map->entries[slot].key && map->entries[slot].key != key)
    slot = (slot + 1) & mask;
  return &map->entries[slot];
}

uintptr_t map_get_word(const struct map *map, uintptr_t key) {
  return map->count ? find(map, key)->value : 0;
}

void map_put_word(struct map *map, uintptr_t key, uintptr_t value) {
  // The table stays at most half full, so that find() soon meets an empty entry.
  if (2 * map->count >= map->capacity) {
    struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = xcalloc(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
      if (old.entries[i].key)
        *find(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
  }
  struct map_entry *entry = find(map, key);
  map->count += !entry->key;
  *entry = (struct map_entry){key, value};
}

void map_free(struct map *map) {
  free(map->entries);
  *map = (struct map){0};
}
