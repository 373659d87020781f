// Writes the annotations of --github. GitHub Actions shows only ten annotations of each level, so
// the level "error" is kept for new bugs alone.
#include "triage/attribution.h"
#include "triage/escape.h"
#include "triage/reduce_entry.h"
#include "triage/summary.h"

// Appends "::LEVEL file=PATH,line=LINE,title=TITLE::MESSAGE" for a bug. The place is in the source
// if that is known. In the message, %0A is a line break.
static void add_annotation(const struct batch *batch, const struct bug *bug, struct text *text) {
  FREED char *title = bug_title(bug);
  text_format(text, "::%s file=", bug->is_new ? "error" : "notice");
  escape_add(text, ESCAPE_PROPERTY,
             bug_source_file(bug) ? bug_source_file(bug) : bug->source->path);
  text_format(text, ",line=%lu,title=", bug->file ? bug->line : 1);
  escape_add(text, ESCAPE_PROPERTY, title);
  text_format(text, "::%s failure %s in %zu input%s: ", bug->is_new ? "New" : "Known", bug->id,
              bug->entries.count, bug->entries.count == 1 ? "" : "s");
  escape_add(text, ESCAPE_MESSAGE, bug->source->symptom->signature);
  text_add(text, "%0ACause: ");
  escape_add(text, ESCAPE_MESSAGE, bug_cause(batch, bug));
  if (bug_status_has_result(bug->status)) {
    text_add(text, "%0ASee ");
    escape_add(text, ESCAPE_MESSAGE, batch->options->folder);
    text_format(text, "/%s/%s", bug->id, summary_linked_file(batch));
  }
  text_add(text, "\n");
}

static void add_warning(const char *path, const char *title, const char *message,
                        struct text *text) {
  text_add(text, "::warning file=");
  escape_add(text, ESCAPE_PROPERTY, path);
  text_format(text, ",line=1,title=%s::", title);
  escape_add(text, ESCAPE_MESSAGE, message);
  text_add(text, "\n");
}

void summary_annotations(const struct batch *batch, struct text *text) {
  for (size_t i = 0; i < batch->bugs.count; i++)
    add_annotation(batch, batch->bugs.items[i], text);
  FOR_ITEMS(entry, batch->corpus)
    if (entry_is_unjudged(entry))
      add_warning(entry->path, "Not judged",
                  entry->message ? entry->message : entry_status_name(entry->status), text);
  FOR_ITEMS(path, batch->corpus.passed_over)
    add_warning(*path, "Passed over", "This file is not taken for an input", text);
}
