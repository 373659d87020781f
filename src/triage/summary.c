#include "triage/summary.h"

#include "report/result_json.h"
#include "triage/attribution.h"
#include "triage/reduce_entry.h"

#include <string.h>

size_t summary_count_new(const struct batch *batch) {
  size_t count = 0;
  for (size_t i = 0; i < batch->bugs.count; i++)
    count += batch->bugs.items[i]->is_new;
  return count;
}

const char *summary_linked_file(const struct batch *batch) {
  return batch->options->skips_reports ? "" : "report.md";
}

char *summary_totals(const struct batch *batch) {
  struct text text = {0};
  text_format(&text, "%zu distinct failure%s", batch->bugs.count,
              batch->bugs.count == 1 ? "" : "s");
  if (batch->options->known)
    text_format(&text, " (%zu new)", summary_count_new(batch));
  text_format(&text, " in %zu input%s", batch->corpus.count, batch->corpus.count == 1 ? "" : "s");
  const char *separator = " (";
  for (enum entry_status status = 0; status < ENTRY_STATUSES; status++) {
    size_t count = corpus_count(&batch->corpus, status);
    if (count) {
      text_format(&text, "%s%s: %zu", separator, entry_status_name(status), count);
      separator = ", ";
    }
  }
  text_add(&text, batch->corpus.count ? ")." : ".");
  size_t gone = 0;
  FOR_ITEMS(known, batch->known)
    gone += known_failure_is_gone(batch, known);
  if (gone)
    text_format(&text, " %zu known failure%s no longer seen.", gone, gone == 1 ? " is" : "s are");
  if (batch->is_partial)
    text_add(&text, " Work is left; a run without --shard finishes it.");
  return text_take(&text);
}

char *bug_title(const struct bug *bug) {
  enum { MAX_SHOWN = 6 };
  const struct list *operations = &bug->operations;
  struct text title = {0};
  text_add(&title, bug->source->symptom->title);
  for (size_t i = 0; i < operations->count && i <= MAX_SHOWN; i++)
    text_format(&title, "%s%s", i ? ", " : ", with ", i < MAX_SHOWN ? operations->items[i] : "...");
  const struct list *places = &bug->source->symptom->places;
  for (size_t i = 0; i < places->count && i <= MAX_SHOWN; i++)
    text_format(&title, "%s%s", i ? ", " : ", in ", i < MAX_SHOWN ? places->items[i] : "...");
  return text_take(&title);
}

bool bugs_are_related(const struct bug *one, const struct bug *other) {
  return one != other && strcmp(one->source->symptom->family, other->source->symptom->family) == 0;
}

// Returns one element of "failures". The symptom is the failure as the input showed it, and one
// symptom may turn out to be several bugs, so a bug has both its own id and its signature's. In
// json_pack(), a `*` leaves out a member whose value is NULL.
static json_t *json_of_bug(const struct batch *batch, const struct bug *bug) {
  const struct symptom *symptom = bug->source->symptom;
  json_t *related = json_array(), *inputs = json_array();
  for (size_t i = 0; i < batch->bugs.count; i++)
    if (bugs_are_related(bug, batch->bugs.items[i]))
      json_array_append_new(related, json_string(batch->bugs.items[i]->id));
  for (size_t i = 0; i < bug->entries.count; i++)
    json_array_append_new(inputs, json_of_bytes(bug->entries.items[i]->path));
  bool has_report = bug_status_has_result(bug->status);
  const char *file = bug_source_file(bug);
  json_t *json = json_pack(
      "{ss ss ss sb ss ss sb ss so so* ss so ss ss* so* ss* so so}", "id", bug->id, "kind",
      symptom->kind, "signature", symptom->signature, "new", bug->is_new, "status",
      bug_status_name(bug->status), "title", symptom->title, "weak", symptom->is_weak,
      "signature_id", symptom->id, "operations", json_of_list(&bug->operations), "places",
      symptom->places.count ? json_of_list(&symptom->places) : NULL, "family", symptom->family,
      "related", related, "llvm", symptom->llvm, "report", has_report ? bug->id : NULL,
      "instructions", has_report ? json_integer((json_int_t)bug->instructions) : NULL, "message",
      bug->message, "example", json_of_bytes(bug->source->path), "inputs", inputs);
  json_object_update_new(json,
                         json_pack("{so so* so*}", "cause", json_of_bytes(bug_cause(batch, bug)),
                                   "source", file ? json_of_bytes(file) : NULL, "line",
                                   bug->file ? json_integer((json_int_t)bug->line) : NULL));
  return json;
}

static json_t *json_of_entry(const struct entry *entry) {
  return json_pack("{so ss ss? so*}", "path", json_of_bytes(entry->path), "status",
                   entry_status_name(entry->status), "id", entry->bug ? entry->bug->id : NULL,
                   "message", entry->message ? json_of_bytes(entry->message) : NULL);
}

// Appends one element of a JSON array, and frees it. The summary is written row by row, because a
// JSON tree of all inputs would take several times the memory of its text.
static void add_row(struct text *text, json_t *row) {
  FREED char *dump = memory_require(json_dumps(row, 0));
  text_format(text, "%s\n    %s", text->data[text->length - 1] == '[' ? "" : ",", dump);
  json_decref(row);
}

void summary_json(const struct batch *batch, struct text *text) {
  text_format(text, "{\n  \"version\": %d,\n  \"complete\": %s,\n  \"failures\": [",
              SUMMARY_VERSION, batch->is_partial ? "false" : "true");
  for (size_t i = 0; i < batch->bugs.count; i++)
    add_row(text, json_of_bug(batch, batch->bugs.items[i]));
  text_add(text, "\n  ],\n  \"gone\": [");
  FOR_ITEMS(known, batch->known)
    if (known_failure_is_gone(batch, known))
      add_row(text, json_pack("{ss ss*}", "id", known->id, "title", known->title));
  text_add(text, "\n  ],\n  \"inputs\": [");
  for (size_t i = 0; i < batch->corpus.count; i++)
    if (batch->corpus.items[i].status != ENTRY_PENDING)
      add_row(text, json_of_entry(&batch->corpus.items[i]));
  text_add(text, "\n  ]\n}\n");
}
