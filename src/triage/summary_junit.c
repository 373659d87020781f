// Writes junit.xml, which has a test case for each input. The class of a test case is the id of the
// input's bug, or else the input's status.
#include "triage/attribution.h"
#include "triage/escape.h"
#include "triage/reduce_entry.h"
#include "triage/summary.h"

static void add_attribute(struct text *text, const char *name, const char *value) {
  text_format(text, " %s=\"", name);
  escape_add(text, ESCAPE_XML, value);
  text_add(text, "\"");
}

static void add_failure(const struct batch *batch, struct text *text, const struct entry *entry) {
  const struct bug *bug = entry->bug;
  FREED char *title = bug_title(bug);
  text_add(text, "<failure");
  add_attribute(text, "type", entry->symptom->kind);
  add_attribute(text, "message", title);
  text_format(text, ">%s failure %s, LLVM ", bug->is_new ? "New" : "Known", bug->id);
  escape_add(text, ESCAPE_XML, entry->symptom->llvm);
  text_add(text, ": ");
  escape_add(text, ESCAPE_XML, entry->symptom->signature);
  // The line is that of the bug's report, and so of one input alone.
  FREED char *place =
      entry == bug->source ? bug_place(bug) : xstrdup(entry->source_file ? entry->source_file : "");
  text_add(text, *place ? "&#10;In the source: " : "");
  escape_add(text, ESCAPE_XML, place);
  text_add(text, "&#10;Cause: ");
  escape_add(text, ESCAPE_XML, bug_cause(batch, bug));
  if (bug_status_has_result(bug->status))
    text_format(text, "&#10;See %s/%s", bug->id, summary_linked_file(batch));
  text_add(text, "</failure>");
}

static void add_case(const struct batch *batch, struct text *text, const struct entry *entry) {
  const char *status = entry_status_name(entry->status);
  text_format(text, "    <testcase classname=\"%s\"", entry->bug ? entry->bug->id : status);
  add_attribute(text, "name", entry->path);
  if (entry->source_file)
    add_attribute(text, "file", entry->source_file);
  text_add(text, ">");
  if (entry->bug) {
    add_failure(batch, text, entry);
  } else if (entry_is_unjudged(entry)) {
    text_format(text, "<error type=\"%s\" message=\"%s\">", status, status);
    escape_add(text, ESCAPE_XML, entry->message ? entry->message : "");
    text_add(text, "</error>");
  }
  text_add(text, "</testcase>\n");
}

void summary_junit(const struct batch *batch, struct text *text) {
  const struct corpus *corpus = &batch->corpus;
  size_t tests = corpus->count - corpus_count(corpus, ENTRY_PENDING),
         failures = corpus_count(corpus, ENTRY_FAILS);
  text_format(
      text,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"amdgpu-reduce\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
      tests, failures, tests - failures - corpus_count(corpus, ENTRY_NO_FAILURE));
  for (size_t i = 0; i < corpus->count; i++)
    if (corpus->items[i].status != ENTRY_PENDING)
      add_case(batch, text, &corpus->items[i]);
  text_add(text, "  </testsuite>\n</testsuites>\n");
}
