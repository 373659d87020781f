// Writes summary.md, which has a table of the bugs and a table of the inputs that could not be
// judged.
#include "syntax/prose.h"
#include "triage/attribution.h"
#include "triage/batch.h"
#include "triage/corpus.h"
#include "triage/reduce_entry.h"
#include "triage/summary.h"

#include <inttypes.h>

// GitHub drops a job summary of more than 1 MiB.
enum { MAX_BYTES = 900 << 10, MAX_UNJUDGED = 100 };

static void add_cell(struct text *text, const char *bytes) {
  FREED char *cell = prose_escape(bytes);
  text_format(text, " %s |", cell);
}

// Appends a bug's row of the table. `related` is a bug of the same family, or NULL.
static void add_bug(const struct batch *batch, struct text *text, const struct bug *bug,
                    const struct bug *related, bool has_links) {
  bool has_report = bug_status_has_result(bug->status);
  if (has_report && has_links)
    text_format(text, "| [%s](%s/%s) |", bug->id, bug->id, summary_linked_file(batch));
  else
    text_format(text, "| %s |", bug->id);
  FREED char *title = bug_title(bug);
  add_cell(text, title);
  FREED char *place = bug_place(bug);
  add_cell(text, place);
  add_cell(text, bug_cause(batch, bug));
  text_format(text, " %s%s", bug->is_new ? "**new**, " : "", bug_status_name(bug->status));
  if (has_report)
    text_format(text, ": %" PRIu64 " to %" PRIu64 " instructions", bug->source->instructions,
                bug->instructions);
  text_format(text, " | %zu |", bug->entries.count);
  add_cell(text, bug->source->path);
  text_format(text, " %s |\n", related ? related->id : "");
}

static void add_bugs(const struct batch *batch, struct text *text, bool has_links) {
  if (batch->bugs.count)
    text_add(text, "\n| Id | Failure | Source | Cause | State | Inputs | Example | Related to |\n"
                   "|---|---|---|---|---|--:|---|---|\n");
  size_t shown = 0;
  for (size_t first = 0; shown < batch->bugs.count && text->length < MAX_BYTES; shown++) {
    struct bug *const *bugs = batch->bugs.items;
    first = bugs_are_related(bugs[first], bugs[shown]) ? first : shown;
    // The first bug of a family points to the second, and the others point to the first.
    size_t related = first < shown ? first : shown + 1;
    bool has_related = related < batch->bugs.count && bugs_are_related(bugs[related], bugs[shown]);
    add_bug(batch, text, bugs[shown], has_related ? bugs[related] : NULL, has_links);
  }
  if (shown < batch->bugs.count)
    text_format(text, "\nsummary.json lists %zu more.\n", batch->bugs.count - shown);
}

static void add_unjudged_inputs(const struct corpus *corpus, struct text *text) {
  size_t shown = 0, left_out = 0;
  for (size_t i = 0; i < corpus->count; i++) {
    const struct entry *entry = &corpus->items[i];
    if (!entry_is_unjudged(entry))
      continue;
    if (shown == MAX_UNJUDGED || text->length >= MAX_BYTES) {
      left_out++;
      continue;
    }
    if (!shown++)
      text_add(text, "\n## Inputs that could not be judged\n\n| Input | Status | Why |\n"
                     "|---|---|---|\n");
    text_add(text, "|");
    add_cell(text, entry->path);
    add_cell(text, entry_status_name(entry->status));
    add_cell(text, entry->message ? entry->message : "");
    text_add(text, "\n");
  }
  if (left_out)
    text_format(text, "\nsummary.json lists %zu more inputs that could not be judged.\n", left_out);
}

static void add_gone_failures(const struct batch *batch, struct text *text) {
  size_t shown = 0;
  FOR_ITEMS(known, batch->known) {
    if (text->length >= MAX_BYTES || !known_failure_is_gone(batch, known))
      continue;
    if (!shown++)
      text_add(text,
               "\n## Known failures that are no longer seen\n\n| Id | Failure |\n|---|---|\n");
    text_format(text, "| %s |", known->id);
    add_cell(text, known->title ? known->title : "");
    text_add(text, "\n");
  }
}

static void add_page(const struct batch *batch, struct text *text, bool has_links) {
  FREED char *totals = summary_totals(batch);
  text_format(text, "# Triage\n\n%s\n", totals);
  add_bugs(batch, text, has_links);
  add_unjudged_inputs(&batch->corpus, text);
  add_gone_failures(batch, text);
}

void summary_markdown(const struct batch *batch, struct text *text) {
  add_page(batch, text, /*has_links=*/true);
}

void summary_for_job(const struct batch *batch, struct text *text) {
  add_page(batch, text, /*has_links=*/false);
}
