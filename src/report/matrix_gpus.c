#include "report/matrix_gpus.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_WITH_WAVE32 = 10 };

// The four R600 generations, the compute GPUs, and the most used GPU of a generation where that is
// not its first or has a compute GPU beside it. Any other generation is stood for by its first GPU.
static const char *const favourites[] = {"r600",    "rv770",   "cypress", "cayman", "gfx803",
                                         "gfx900",  "gfx908",  "gfx90a",  "gfx942", "gfx950",
                                         "gfx1030", "gfx1200", "gfx1250"};

int gpu_generation(const char *name) {
  const char *number = after_prefix(name, "gfx");
  if (!number)
    return 0;
  // The last two characters are the minor version and the stepping.
  size_t length = strlen(number);
  FREED char *major = xstrndup(number, strchr(number, '-') || length < 2 ? length : length - 2);
  return (int)strtol(major, NULL, 10);
}

int gpu_default_wave(const char *name) {
  return gpu_generation(name) >= FIRST_WITH_WAVE32 ? 32 : 64;
}

bool gpu_has_two_waves(const char *name) {
  return gpu_default_wave(name) == 32 && !starts_with(name, "gfx125") &&
         !starts_with(name, "gfx12-5");
}

static size_t favourite_rank(const char *name) {
  size_t rank = 0;
  while (rank < COUNT_OF(favourites) && strcmp(favourites[rank], name) != 0)
    rank++;
  return rank;
}

static bool has_generation(const struct list *gpus, int generation) {
  for (size_t i = 0; i < gpus->count; i++)
    if (gpu_generation(gpus->items[i]) == generation)
      return true;
  return false;
}

void gpus_choose(const struct list *known, struct list *chosen) {
  FREED_BY(list_free) struct list own = {0};
  for (size_t i = 0; i < COUNT_OF(favourites); i++)
    if (list_contains(known, favourites[i]))
      list_add(&own, favourites[i]);
  for (size_t i = 0; i < known->count; i++) {
    int generation = gpu_generation(known->items[i]);
    if (generation && !strchr(known->items[i], '-') && !has_generation(&own, generation))
      list_add(&own, known->items[i]);
  }
  for (size_t i = 0; i < own.count; i++)
    if (!list_contains(chosen, own.items[i]))
      list_add(chosen, own.items[i]);
}

static int compare_age(const void *left, const void *right) {
  const char *one = *(char *const *)left, *other = *(char *const *)right;
  int order = gpu_generation(one) - gpu_generation(other);
  if (!order && !gpu_generation(one))
    order = (int)favourite_rank(one) - (int)favourite_rank(other);
  return order ? order : strcmp(one, other);
}

void gpus_sort(struct list *gpus) {
  ARRAY_SORT(*gpus, compare_age);
}
