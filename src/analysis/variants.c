#include "analysis/variants.h"

#include "format/formats.h"
#include "process/thread_pool.h"

#include <stdlib.h>
#include <string.h>

// A module with more instructions than this gets no variants, as one change in it says little.
enum { MAX_INSTRUCTIONS = 200 };

struct variant_trials {
  const struct shortest_command *shortest;
  struct editor *editor;
  struct budget budget; // The budget for an edit.
  struct variants variants;
};

// Whether two failures are the same but for their types or operations. The kinds of selection
// failure say by themselves what went wrong. Other failures, such as two signals or two errors,
// must also be of one family.
static bool is_same_kind(const struct failure *one, const struct failure *other) {
  return one->kind == other->kind &&
         ((failure_is_of_selection(one) && !one->weak && !other->weak) ||
          strcmp(one->family, other->family) == 0);
}

// Makes and compiles one variant. A changed type changes the signature too, so a failure of the
// same kind counts as the same.
static void try_variant(void *context, size_t site) {
  struct variant_trials *trials = context;
  const struct shortest_command *shortest = trials->shortest;
  struct variant *variant = &trials->variants.items[site];
  if (cancel_is_fired(shortest->probe.cancel))
    return;
  FREED_BY(candidate_free)
  struct candidate edited = editor_make_site(trials->editor, DERIVE_VARIANT, site);
  FREED_BY(test_free) struct test test = {0};
  if (candidate_await(&edited, &trials->budget, shortest->probe.cancel, &test.compilation.problem))
    variant->outcome = probe_run(&shortest->probe, &shortest->command, edited.module->data, &test);
  if (variant->outcome == OUTCOME_OTHER &&
      is_same_kind(shortest->probe.failure, &test.compilation.failure))
    variant->outcome = OUTCOME_SAME;
  testcase_take(&variant->testcase, &edited.testcase);
  variant->testcase.has_failure = test.compilation.has_failure;
  variant->testcase.failure = failure_copy(&test.compilation.failure);
}

// Adds an untested variant for each site. A site's label has the property, its old value and its
// new value, separated by tabs.
static void read_labels(struct editor *editor, struct variants *variants) {
  FREED_BY(list_free) struct list labels = {0};
  editor_count_sites(editor, DERIVE_VARIANT, &labels);
  for (size_t i = 0; i < labels.count; i++) {
    char *rest = labels.items[i], *property = strsep(&rest, "\t"), *from = strsep(&rest, "\t");
    ARRAY_PUSH(*variants, (struct variant){.property = xstrdup(property),
                                           .from = xstrdup(from),
                                           .to = xstrdup(rest)});
  }
}

struct variants variants_find(const struct shortest_command *shortest) {
  const struct probe *probe = &shortest->probe;
  // Only a library can make variants, so a result that was edited as text has none.
  if (!shortest->editor)
    return (struct variants){0};
  // The editor gets no compiler, as the probe compiles each variant with whatever the flags need.
  struct open_request request = {&(struct text){shortest->module, strlen(shortest->module), 0},
                                 .is_printed = true,
                                 .command = &shortest->command,
                                 .runs_command = true,
                                 .library = shortest->editor,
                                 .budget =
                                     baseline_budget(probe->baseline, PURPOSE_READING, 0, NULL),
                                 .cancel = probe->cancel};
  FREED_BY(problem_free) struct problem problem = {0};
  FREED_BY(editor_free)
  struct editor *editor = format_of(&shortest->command)->open(&request, &problem);
  struct variant_trials trials = {shortest, editor, .budget = probe->tester.setup.run.budget};
  if (editor && editor->input.facts.instructions <= MAX_INSTRUCTIONS)
    read_labels(editor, &trials.variants);
  pool_for_each(probe->baseline->jobs, trials.variants.count, try_variant, &trials);
  return trials.variants;
}

// Returns the bits of a scalar type, the length of a vector, or 0 for any other value.
static unsigned long magnitude_of(const struct variant *variant, const char *value) {
  static const struct {
    const char *name;
    unsigned long bits;
  } floats[] = {{"half", 16}, {"bfloat", 16}, {"float", 32}, {"double", 64}};
  if (strcmp(variant->property, "vector width") == 0)
    return *value == '<' ? strtoul(value + 1, NULL, 10) : 1;
  for (size_t i = 0; i < COUNT_OF(floats); i++)
    if (strcmp(value, floats[i].name) == 0)
      return floats[i].bits;
  return strcmp(variant->property, "type") == 0 ? strtoul(value + strcspn(value, DIGITS), NULL, 10)
                                                : 0;
}

static long distance_of(const struct variant *variant) {
  return labs((long)magnitude_of(variant, variant->to) -
              (long)magnitude_of(variant, variant->from));
}

bool variants_change_same_thing(const struct variant *one, const struct variant *other) {
  return strcmp(one->property, other->property) == 0 && strcmp(one->from, other->from) == 0;
}

const struct variant *variants_nearest(const struct variants *variants,
                                       const struct variant *like) {
  const struct variant *nearest = like;
  FOR_ITEMS(variant, *variants)
    if (variants_change_same_thing(variant, like) && variant->outcome == like->outcome &&
        distance_of(variant) < distance_of(nearest))
      nearest = variant;
  return nearest;
}

void variants_free(struct variants *variants) {
  for (size_t i = 0; i < variants->count; i++) {
    free(variants->items[i].property);
    free(variants->items[i].from);
    free(variants->items[i].to);
    testcase_free(&variants->items[i].testcase);
  }
  free(variants->items);
}
