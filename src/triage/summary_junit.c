// junit.xml: a test case for each input, in a class named after its failure.
#include "triage/escape.h"
#include "triage/reduce_entry.h"
#include "triage/summary.h"

static void add_attribute(struct text *text, const char *name, const char *value) {
  text_format(text, " %s=\"", name);
  escape_add(text, ESCAPE_XML, value);
  text_add(text, "\"");
}

static void add_failure(struct text *text, const struct entry *entry) {
  const struct bug *bug = entry->bug;
  FREED char *title = bug_title(bug);
  text_add(text, "<failure");
  add_attribute(text, "type", entry->symptom->kind);
  add_attribute(text, "message", title);
  text_format(text, ">%s failure %s, LLVM ", bug->is_new ? "New" : "Known", bug->id);
  escape_add(text, ESCAPE_XML, entry->symptom->llvm);
  text_add(text, ": ");
  escape_add(text, ESCAPE_XML, entry->symptom->signature);
  if (bug_status_has_result(bug->status))
    text_format(text, "&#10;See %s/report.md", bug->id);
  text_add(text, "</failure>");
}

static void add_case(struct text *text, const struct entry *entry) {
  const char *status = entry_status_name(entry->status);
  text_format(text, "    <testcase classname=\"%s\"", entry->bug ? entry->bug->id : status);
  add_attribute(text, "name", entry->path);
  text_add(text, ">");
  if (entry->bug) {
    add_failure(text, entry);
  } else if (entry_is_trouble(entry)) {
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
      add_case(text, &corpus->items[i]);
  text_add(text, "  </testsuite>\n</testsuites>\n");
}
