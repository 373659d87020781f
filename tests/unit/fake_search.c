#include "fake_search.h"

#include "random.h"
#include "support/map.h"
#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

// In proportion to what was measured: a fixed cost for each test, one for each element, and one
// for loading an accepted module, during which no test runs.
static const double test_seconds = 0.005, element_seconds = 0.0002, load_share = 0.02;

static const struct pass_info passes[FAKE_PASSES] = {{"coarse", .mode = MODE_SETS},
                                                     {"fine", .mode = MODE_SETS},
                                                     {"late", MODE_SETS, .first_phase = 1},
                                                     {"single", MODE_EACH, .first_phase = 1}};

struct element {
  size_t pass;
  uint32_t weight;
  bool is_needed;
  size_t partner; // which cannot stay without this element; or the element itself
};

struct flight {
  struct trial *trial;
  double ends;
};

struct fake {
  const struct fake_bug *bug;
  struct element *elements;
  bool *present;
  uint32_t *weights[FAKE_PASSES];
  struct flight flights[FAKE_MAX_WORKERS];
  size_t running, stop_after;
  struct map asked;
  struct fake_outcome outcome;
};

static bool fails(const struct fake *fake, const bool *present) {
  size_t votes = 0;
  for (size_t i = 0; i < fake->bug->elements; i++) {
    if (!present[i] && (fake->elements[i].is_needed || present[fake->elements[i].partner]))
      return false;
    votes += present[i] && i % 3 == 0;
  }
  return votes >= fake->bug->quorum;
}

static size_t count_present(const struct fake *fake, const bool *present) {
  size_t count = 0;
  for (size_t i = 0; i < fake->bug->elements; i++)
    count += present[i];
  return count;
}

static size_t list(void *context, size_t pass, const uint32_t **weights) {
  struct fake *fake = context;
  size_t count = 0;
  for (size_t i = 0; i < fake->bug->elements; i++)
    if (fake->present[i] && fake->elements[i].pass == pass)
      fake->weights[pass][count++] = fake->elements[i].weight;
  *weights = fake->weights[pass];
  return count;
}

static uint64_t size(void *context) {
  return count_present(context, ((struct fake *)context)->present);
}

static void start(void *context, struct trial *trial) {
  struct fake *fake = context;
  bool *present = trial->work = xcalloc(fake->bug->elements, sizeof *present);
  const struct site_range *range = trial->ranges, *end = range + trial->range_count;
  for (size_t i = 0, site = 0; i < fake->bug->elements; i++) {
    present[i] = fake->present[i];
    if (!present[i] || fake->elements[i].pass != trial->pass)
      continue;
    range += range < end && site == range->end;
    present[i] = range == end || site < range->begin;
    site++;
  }
  double seconds = test_seconds + element_seconds * (double)count_present(fake, present);
  fake->flights[fake->running++] = (struct flight){trial, fake->outcome.seconds + seconds};
  if (fake->running > fake->outcome.most_running)
    fake->outcome.most_running = fake->running;
}

static struct trial *wait_for_one(void *context) {
  struct fake *fake = context;
  if (fake->stop_after && fake->outcome.tests == fake->stop_after)
    return NULL;
  struct flight *first = fake->flights;
  for (size_t i = 1; i < fake->running; i++)
    first = fake->flights[i].ends < first->ends ? &fake->flights[i] : first;
  struct trial *trial = first->trial;
  fake->outcome.seconds = first->ends > fake->outcome.seconds ? first->ends : fake->outcome.seconds;
  *first = fake->flights[--fake->running];
  trial->verdict = fails(fake, trial->work) ? VERDICT_INTERESTING : VERDICT_COMPILES;
  uintptr_t key = hash_bytes(trial->work, fake->bug->elements);
  fake->outcome.tests++;
  fake->outcome.repeats += map_get_word(&fake->asked, key);
  map_put_word(&fake->asked, key, true);
  return trial;
}

static void release(void *context, struct trial *trial) {
  struct fake *fake = context;
  for (size_t i = 0; i < fake->running; i++)
    if (fake->flights[i].trial == trial)
      fake->flights[i] = fake->flights[--fake->running];
  free(trial->work);
}

static bool accept_one(void *context, struct trial *trial) {
  struct fake *fake = context;
  memcpy(fake->present, trial->work, fake->bug->elements);
  fake->outcome.seconds += load_share * (test_seconds + element_seconds * (double)size(fake));
  map_free(&fake->asked);
  return true;
}

static void make_module(struct fake *fake) {
  size_t count = fake->bug->elements;
  uint64_t random = fake->bug->seed;
  fake->elements = xcalloc(count, sizeof *fake->elements);
  fake->present = memset(xcalloc(count, sizeof *fake->present), true, count);
  for (size_t i = 0; i < count; i++) {
    size_t draw = random_below(&random, 100);
    size_t pass = draw < 5 ? 0 : draw < 85 ? 1 : draw < 99 ? 2 : 3;
    fake->elements[i] =
        (struct element){pass, pass ? 0 : (uint32_t)random_below(&random, 500), false, i};
  }
  for (size_t i = 0; i < fake->bug->needed; i++)
    fake->elements[random_below(&random, count)].is_needed = true;
  for (size_t i = 0; i < fake->bug->quirks; i++) {
    size_t partner = random_below(&random, count);
    fake->elements[random_below(&random, count)].partner = partner;
  }
  for (size_t pass = 0; pass < FAKE_PASSES; pass++)
    fake->weights[pass] = xcalloc(count, sizeof(uint32_t));
}

struct fake_outcome fake_reduce(const struct fake_bug *bug, size_t workers, size_t stop_after) {
  struct fake fake = {.bug = bug, .stop_after = stop_after};
  make_module(&fake);
  struct search_host host = {&fake, workers,      list,    size,
                             start, wait_for_one, release, .accept = accept_one};
  struct fake_outcome *outcome = &fake.outcome;
  outcome->finished = search_run(&host, passes, FAKE_PASSES, NULL) && !fake.running;
  outcome->keeps_failure = fails(&fake, fake.present);
  outcome->left = count_present(&fake, fake.present);
  outcome->hash = hash_bytes(fake.present, bug->elements);
  outcome->is_minimal = true;
  for (size_t i = 0; i < bug->elements; i++) {
    bool was_present = fake.present[i];
    fake.present[i] = false;
    outcome->is_minimal &= !was_present || !fails(&fake, fake.present);
    fake.present[i] = was_present;
  }
  for (size_t pass = 0; pass < FAKE_PASSES; pass++)
    free(fake.weights[pass]);
  free(fake.elements);
  free(fake.present);
  map_free(&fake.asked);
  return *outcome;
}
