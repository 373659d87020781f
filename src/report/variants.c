#include "report/variants.h"

#include "process/thread_pool.h"
#include "report/prose.h"
#include "report/result_json.h"

#include <stdlib.h>
#include <string.h>

// In a larger module, one change says little.
enum { MAX_INSTRUCTIONS = 200 };

struct variant_trials {
  const struct shortest_command *shortest;
  struct session session;
  struct variants variants;
};

// These kinds say what went wrong; of two signals or two errors, more must agree.
static bool is_same_kind(const struct failure *one, const struct failure *other) {
  bool kind_tells = one->kind == FAILURE_CANNOT_SELECT || one->kind == FAILURE_LEGALIZE ||
                    one->kind == FAILURE_TRANSLATE || one->kind == FAILURE_REGISTER_BANK;
  return one->kind == other->kind &&
         ((kind_tells && !one->weak && !other->weak) || strcmp(one->family, other->family) == 0);
}

static void try_variant(void *context, size_t site) {
  struct variant_trials *trials = context;
  const struct shortest_command *shortest = trials->shortest;
  struct variant *variant = &trials->variants.items[site];
  if (cancel_is_fired(shortest->probe.cancel))
    return;
  FREED_BY(candidate_free)
  struct candidate edited =
      candidate_of_site(&shortest->command, &trials->session, DERIVE_VARIANT, site);
  FREED_BY(test_free) struct test test = {0};
  if (candidate_await(&edited, 0, shortest->probe.cancel, &test.compilation.problem))
    variant->outcome = probe_run(&shortest->probe, &shortest->command, edited.module->data, &test);
  if (variant->outcome == OUTCOME_OTHER &&
      is_same_kind(shortest->probe.failure, &test.compilation.failure))
    variant->outcome = OUTCOME_SAME;
  testcase_take(&variant->testcase, &edited.testcase);
  variant->testcase.has_failure = test.compilation.has_failure;
  variant->testcase.failure = failure_copy(&test.compilation.failure);
}

static void read_labels(const struct site_listing *listing, struct variants *variants) {
  FREED_BY(list_free) struct list labels = {0};
  site_listing_labels(listing, &labels);
  for (size_t i = 0; i < labels.count; i++) {
    char *rest = labels.items[i], *property = strsep(&rest, "\t"), *from = strsep(&rest, "\t");
    ARRAY_PUSH(*variants, (struct variant){.property = xstrdup(property),
                                           .from = xstrdup(from),
                                           .to = xstrdup(rest)});
  }
}

struct variants variants_find(const struct shortest_command *shortest) {
  const struct command *command = &shortest->command;
  // The probe compiles each variant, with whatever program the flags need.
  struct variant_trials trials = {
      shortest,
      .session = {{shortest->editor, {command->tool, .only_edits = true}, &command->flags},
                  .cancel = shortest->probe.cancel}};
  struct session_module module = {{shortest->module, strlen(shortest->module), 0},
                                  .load.is_printed = true};
  FREED_BY(site_listing_free) struct site_listing listing = {0};
  if (shortest->editor && session_load(&trials.session, &module, NULL) &&
      trials.session.facts.instructions <= MAX_INSTRUCTIONS &&
      session_list(&trials.session, DERIVE_VARIANT, &listing))
    read_labels(&listing, &trials.variants);
  pool_for_each(shortest->probe.settings->jobs, trials.variants.count, try_variant, &trials);
  session_close(&trials.session);
  return trials.variants;
}

static bool changes_same_thing(const struct variant *one, const struct variant *other) {
  return strcmp(one->property, other->property) == 0 && strcmp(one->from, other->from) == 0;
}

static char *describe_changes(const struct variants *variants, const struct variant *first) {
  static const struct {
    enum outcome outcome;
    const char *words, *conjunction;
  } clauses[] = {{OUTCOME_COMPILES, "**compiles** with", "or"},
                 {OUTCOME_SAME, "also fails with", "and"},
                 {OUTCOME_OTHER, "fails in another way with", "and"},
                 {OUTCOME_TIMED_OUT, "hangs with", "and"}};
  FREED_BY(list_free) struct list parts = {0};
  for (size_t i = 0; i < COUNT_OF(clauses); i++) {
    struct list values = {0};
    for (const struct variant *at = first; at < variants->items + variants->count; at++)
      if (changes_same_thing(first, at) && at->outcome == clauses[i].outcome)
        list_adopt(&values, prose_code(at->to));
    prose_add_clause(&parts, clauses[i].words, &values, clauses[i].conjunction);
  }
  char *joined = list_join(&parts, "; ");
  return joined;
}

char *variants_markdown(const struct variants *variants) {
  struct text text = {0};
  FREED_BY(list_free) struct list done = {0};
  for (const struct variant *at = variants->items;
       variants->count && at < variants->items + variants->count; at++) {
    if (!list_adopt_once(&done, xformat("%s\t%s", at->property, at->from)))
      continue;
    FREED char *from = prose_code(at->from), *changes = describe_changes(variants, at);
    if (*changes)
      text_format(&text, "- %s %s: %s\n", at->property, from, changes);
  }
  return text_take(&text);
}

json_t *variants_json(const struct variants *variants) {
  json_t *array = json_array();
  for (size_t i = 0; i < variants->count; i++) {
    const struct variant *variant = &variants->items[i];
    if (variant->outcome == OUTCOME_UNTRIED)
      continue;
    json_t *json = json_pack("{ss so so ss so}", "property", variant->property, "from",
                             json_of_bytes(variant->from), "to", json_of_bytes(variant->to),
                             "outcome", outcome_name(variant->outcome), "module",
                             json_of_bytes(variant->testcase.module.data));
    if (variant->testcase.has_failure)
      json_object_set_new(json, "signature", json_of_bytes(variant->testcase.failure.signature));
    json_array_append_new(array, json);
  }
  return array;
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
