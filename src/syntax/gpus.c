#include "syntax/gpus.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_WITH_WAVE32 = 10 };

// These GPUs are always chosen: one for each of the four R600 generations, the compute GPUs, and
// the most used GPU of a generation where that is not the generation's first GPU or has a compute
// GPU beside it. The first GPU of any other generation stands for that generation.
static const char *const favourites[] = {"r600",    "rv770",   "cypress", "cayman", "gfx803",
                                         "gfx900",  "gfx908",  "gfx90a",  "gfx942", "gfx950",
                                         "gfx1030", "gfx1200", "gfx1250"};

int gpu_generation(const char *name) {
  const char *number = after_prefix(name, "gfx");
  if (!number)
    return 0;
  // The number ends in a minor version and a stepping, unless it is that of a generic target.
  size_t length = strcspn(number, "-");
  FREED char *major =
      xstrndup(number, ends_with(number, "-generic") || length < 2 ? length : length - 2);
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
  // A generation without a favourite gets its first GPU. A name with a dash is a generic target.
  for (size_t i = 0; i < known->count; i++) {
    int generation = gpu_generation(known->items[i]);
    if (generation && !strchr(known->items[i], '-') && !has_generation(&own, generation))
      list_add(&own, known->items[i]);
  }
  for (size_t i = 0; i < own.count; i++)
    if (!list_contains(chosen, own.items[i]))
      list_add(chosen, own.items[i]);
}

// Orders GPUs by generation and then by name. The R600 names hold no generation, so their order is
// that of the favourites.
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

void gpus_add_named_in(const char *text, struct list *gpus) {
  enum { MAX_GPUS = 256 };
  for (const char *at = text; gpus->count < MAX_GPUS && (at = strstr(at, "gfx")); at++) {
    size_t length = strlen("gfx") + strspn(at + strlen("gfx"), DIGITS "abcdef");
    if (length >= strlen("gfx900") && length <= strlen("gfx1100") &&
        !isalnum((unsigned char)at[length]))
      list_adopt_once(gpus, xstrndup(at, length));
  }
}
