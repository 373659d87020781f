// Annotations for GitHub Actions, which shows only ten of a level: new bugs have theirs alone.
#include "triage/escape.h"
#include "triage/reduce_entry.h"
#include "triage/summary.h"

static void add_annotation(const struct batch *batch, const struct bug *bug, struct text *text) {
  FREED char *title = bug_title(bug);
  text_format(text, "::%s file=", bug->is_new ? "error" : "notice");
  escape_add(text, ESCAPE_PROPERTY, bug->source->path);
  text_add(text, ",line=1,title=");
  escape_add(text, ESCAPE_PROPERTY, title);
  text_format(text, "::%s failure %s in %zu input%s: ", bug->is_new ? "New" : "Known", bug->id,
              bug->entries.count, bug->entries.count == 1 ? "" : "s");
  escape_add(text, ESCAPE_MESSAGE, bug->source->symptom->signature);
  if (bug_status_has_result(bug->status)) {
    text_add(text, "%0ASee ");
    escape_add(text, ESCAPE_MESSAGE, batch->options->folder);
    text_format(text, "/%s/report.md", bug->id);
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
    if (entry_is_trouble(entry))
      add_warning(entry->path, "Not judged",
                  entry->message ? entry->message : entry_status_name(entry->status), text);
  FOR_ITEMS(path, batch->corpus.passed_over)
    add_warning(*path, "Passed over", "This file is not taken for an input", text);
}
