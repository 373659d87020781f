#include "report/variants_text.h"

#include "report/json_values.h"
#include "syntax/prose.h"

#include <string.h>

// Returns the outcomes of all the variants that change the same thing as `first`.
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
      if (variants_change_same_thing(first, at) && at->outcome == clauses[i].outcome)
        list_adopt(&values, prose_code(at->to));
    prose_add_clause(&parts, clauses[i].words, &values, clauses[i].conjunction);
  }
  return list_join(&parts, "; ");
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
