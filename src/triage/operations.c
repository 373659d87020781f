#include "triage/operations.h"

#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

char *operations_id(const char *signature_id, const struct list *reduced) {
  // The id is made from shapes, which are operations without their vector lengths, because
  // reductions of one bug may end at different lengths. It has 48 bits, like a signature's id.
  FREED_BY(list_free) struct list shapes = operation_shapes(reduced);
  list_add(&shapes, signature_id);
  FREED char *all = list_join(&shapes, "\n");
  uint64_t hash = hash_string(all);
  return xformat("%012" PRIx64, hash >> 16);
}

struct list operations_kept(const struct list *original, const struct list *reduced) {
  struct list kept = {0};
  for (size_t i = 0; i < reduced->count; i++) {
    FREED char *wanted = operation_shape(reduced->items[i]);
    bool is_original = false;
    for (size_t j = 0; j < original->count; j++) {
      FREED char *shape = operation_shape(original->items[j]);
      if (strcmp(shape, wanted) == 0) {
        is_original = true;
        list_adopt_once(&kept, xstrdup(original->items[j]));
      }
    }
    // A store that the failing function lacks was added by the reduction to keep a value alive. Any
    // other such operation came from another function of the input.
    if (!is_original && !starts_with(wanted, "store"))
      list_adopt_once(&kept, xstrdup(reduced->items[i]));
  }
  list_sort(&kept);
  return kept;
}

static int compare_hashes(const void *left, const void *right) {
  uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
  return COMPARE(one, other);
}

struct fingerprint fingerprint_of(const struct list *operations) {
  struct fingerprint hashes = {xcalloc(operations->count, sizeof *hashes.items), operations->count};
  for (size_t i = 0; i < hashes.count; i++) {
    uint64_t hash = hash_string(operations->items[i]);
    hashes.items[i] = (uint32_t)(hash ^ hash >> 32);
  }
  qsort(hashes.items, hashes.count, sizeof *hashes.items, compare_hashes);
  return hashes;
}

bool fingerprint_contains(const struct fingerprint *whole, const struct fingerprint *part) {
  size_t found = 0;
  for (size_t i = 0; i < whole->count && found < part->count; i++)
    found += whole->items[i] == part->items[found];
  return found && found == part->count;
}
