// A hash table from non-zero words, such as pointers or hashes, to words. The table cannot be
// iterated, so nothing can come to depend on the order of addresses.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A zero-initialized map is empty.
struct map {
  struct map_entry *entries;
  size_t capacity, count;
};

// Returns the key's value, or 0 if the key is absent.
uintptr_t map_get_word(const struct map *map, uintptr_t key);
void map_put_word(struct map *map, uintptr_t key, uintptr_t value);
void map_free(struct map *map);

static inline uintptr_t map_get(const struct map *map, const void *key) {
  return map_get_word(map, (uintptr_t)key);
}

static inline void map_put(struct map *map, const void *key, uintptr_t value) {
  map_put_word(map, (uintptr_t)key, value);
}

static inline void *map_get_word_as_pointer(const struct map *map, uintptr_t key) {
  return (void *)map_get_word(map, key); // NOLINT(performance-no-int-to-ptr)
}

static inline void *map_get_pointer(const struct map *map, const void *key) {
  return map_get_word_as_pointer(map, (uintptr_t)key);
}
