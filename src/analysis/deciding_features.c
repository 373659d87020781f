// A release has hundreds of features, and does not tell which of them a GPU has. So the features
// are switched on in groups, and off in groups, and a group that changes the outcome is halved.
#include "analysis/deciding_features.h"

#include "interest/cure_changes.h"
#include "process/thread_pool.h"
#include "syntax/command_flags.h"
#include "syntax/gpus.h"
#include "syntax/releases.h"

#include <string.h>

enum { GROUP_SIZE = 32, MAX_GROUPS_HALVED = 6, MAX_FOUND = 3 };

// Without this flag, llc deletes a function that has a feature of another generation.
static const char keep_functions[] = "-amdgpu-enable-remove-incompatible-functions=0";

struct group {
  size_t begin, end; // The range in the search's toggles.
  enum outcome outcome;
};

struct groups {
  struct group *items;
  size_t count;
};

struct feature_search {
  const struct cure_subject *subject;
  struct list toggles; // Each feature with a plus, and then each with a minus.
  char *generation;    // The feature that stands for the GPU's generation.
  struct cure own;     // The failing command, with the flags that the search adds.
  struct groups groups;
};

// Returns the feature of the GPU's generation. LLVM takes a target without a GPU for gfx6 or gfx7.
static char *generation_feature(const char *gpu) {
  static const char *const islands[] = {"southern", "sea", "volcanic"};
  enum { FIRST_ISLANDS = 6 };
  int generation = gpu_generation(gpu);
  size_t index = (size_t)(generation - FIRST_ISLANDS);
  return !generation                 ? NULL
         : index < COUNT_OF(islands) ? xformat("%s-islands", islands[index])
                                     : xformat("gfx%d", generation);
}

static void list_toggles(struct feature_search *search) {
  // These features are generations, or values of which a GPU has one. They are no predicates.
  static const char *const left_out[] = {"gfx[0-9]",       "gfx[0-9][0-9]",  "*-islands",
                                         "wavefrontsize*", "*memorysize*",   "ldsbankcount*",
                                         "max-*-[0-9]*",   "[Dd]ump[Cc]ode", "*-encoding"};
  FREED_BY(list_free) struct list features = {0};
  toolchain_list_features(search->own.toolchain, &features);
  for (const char *sign = "+-"; *sign; sign++)
    FOR_ITEMS(feature, features)
      if (!MATCHES_ANY(left_out, *feature))
        list_adopt(&search->toggles, xformat("%c%s", *sign, *feature));
  if (search->generation && !list_contains(&features, search->generation))
    replace_string(&search->generation, NULL);
}

static void try_group(void *context, size_t index) {
  struct feature_search *search = context;
  struct group *group = &search->groups.items[index];
  const struct shortest_command *failing = search->subject->failing;
  FREED char *toggles = list_join(
      &(struct list){search->toggles.items + group->begin, group->end - group->begin}, ",");
  // Switching off a feature that the generation implies would switch off the generation, and so
  // make code for another GPU. Naming the generation last puts both back.
  if (search->generation)
    replace_string(&toggles, xformat("%s,+%s", toggles, search->generation));
  FREED_BY(cure_free) struct cure cure = cure_with_features(&search->own, toggles);
  struct probe probe = failing->probe;
  probe.tester.setup.run.budget.processor_seconds = failing->short_processor_seconds;
  group->outcome = probe_run(&probe, &cure.command, failing->module, NULL);
}

// Returns the halves of the groups that may hold a deciding feature, and adds the single features
// that decide to `found`. A group that compiles surely has one. A group that fails in another way
// may only hide one.
static struct groups halve_groups(const struct feature_search *search, struct list *found) {
  static const enum outcome promising[] = {OUTCOME_COMPILES, OUTCOME_OTHER};
  struct groups halves = {0};
  for (size_t i = 0; i < COUNT_OF(promising); i++) {
    FOR_ITEMS(group, search->groups) {
      size_t middle = (group->begin + group->end) / 2;
      if (group->outcome != promising[i])
        continue;
      if (middle == group->begin && group->outcome == OUTCOME_COMPILES)
        list_add(found, search->toggles.items[middle]);
      if (middle == group->begin || halves.count / 2 == MAX_GROUPS_HALVED)
        continue;
      ARRAY_PUSH(halves, (struct group){group->begin, .end = middle});
      ARRAY_PUSH(halves, (struct group){middle, .end = group->end});
    }
  }
  return halves;
}

static struct list search_features(struct feature_search *search) {
  size_t half = search->toggles.count / 2;
  for (size_t sign = 0; sign < 2; sign++)
    for (size_t i = 0; i < half; i += GROUP_SIZE)
      ARRAY_PUSH(
          search->groups,
          (struct group){sign * half + i,
                         .end = sign * half + (i + GROUP_SIZE < half ? i + GROUP_SIZE : half)});
  struct list found = {0};
  while (search->groups.count) {
    pool_for_each(search->subject->failing->probe.baseline->jobs, search->groups.count, try_group,
                  search);
    struct groups halves = halve_groups(search, &found);
    free(search->groups.items);
    search->groups = halves;
  }
  free(search->groups.items);
  return found;
}

void deciding_features_add(struct cure_trials *trials, const struct cure_subject *subject) {
  const struct shortest_command *failing = subject->failing;
  const struct probe *probe = &failing->probe;
  // Each run that does not get past a hang would take the whole time limit.
  if (!cure_may_change_target(&subject->own) || probe->failure->kind == FAILURE_HANG)
    return;
  struct feature_search search = {
      subject, .generation = generation_feature(probe->baseline->gpu),
      .own = cure_unchanged(subject->own.toolchain, command_copy(&subject->own.command))};
  struct list *flags = &search.own.command.flags;
  if (search.own.toolchain->release >= FIRST_RELEASE_DELETING_FUNCTIONS)
    flags_set(flags, keep_functions);
  // A whole group of foreign features often makes later passes fail, which says nothing.
  if (failure_is_of_selection(probe->failure) && !flags_get(flags, "stop-before")) {
    flags_remove(flags, "filetype");
    flags_set(flags, "-stop-after=finalize-isel");
  }
  list_toggles(&search);
  FREED_BY(list_free) struct list found = {0};
  if (probe_run(probe, &search.own.command, failing->module, NULL) == OUTCOME_SAME)
    found = search_features(&search);
  for (size_t i = 0; i < found.count && i < MAX_FOUND; i++)
    cure_trials_add(trials, cure_with_features(&subject->own, found.items[i]));
  list_free(&search.toggles);
  free(search.generation);
  cure_free(&search.own);
}
