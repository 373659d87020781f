#include "report/result_json.h"

#include "report/explanation_json.h"
#include "report/result_wording.h"
#include "support/file.h"
#include "support/printable.h"

enum { FORMAT_VERSION = 1 };

json_t *json_of_failure(const struct failure *failure, bool is_anonymous) {
  return json_pack("{ss ss ss sb so so so}", "id", failure->id, "cause", cause_name(CAUSE_UNKNOWN),
                   "kind", failure_kind_name(failure->kind), "weak", failure->weak, "pass",
                   json_of_bytes(failure->pass), "signature", json_of_bytes(failure->signature),
                   "message", json_of_bytes(is_anonymous ? failure->signature : failure->message));
}

static json_t *json_of_module(const char *path, const struct module_facts *facts, size_t bytes) {
  return json_pack("{so sI sI sI}", "path", json_of_bytes(path), "functions",
                   (json_int_t)facts->functions, "instructions", (json_int_t)facts->instructions,
                   "bytes", (json_int_t)bytes);
}

static json_t *json_of_passes(const struct statistics *statistics) {
  json_t *passes = json_array();
  for (size_t i = 0; statistics && i < PASS_COUNT; i++) {
    const struct pass_statistics *pass = &statistics->passes[i];
    if (pass->tests || pass->crashed)
      json_array_append_new(
          passes, json_pack("{ss sI sI sI sI sI sf}", "name", pass_infos[i].name, "tests",
                            (json_int_t)pass->tests, "kept", (json_int_t)pass->kept, "invalid",
                            (json_int_t)pass->invalid, "crashed", (json_int_t)pass->crashed,
                            "removed", (json_int_t)pass->instructions_removed, "seconds",
                            json_rounded(pass->seconds)));
  }
  return passes;
}

static json_t *json_of_source(const struct source_places *places) {
  json_t *array = json_array();
  FOR_ITEMS(place, *places)
    json_array_append_new(array,
                          json_pack("{so sI so sb}", "file", json_of_bytes(place->file), "line",
                                    (json_int_t)place->line, "function",
                                    json_of_bytes(place->function), "exact", !place->is_inexact));
  return array;
}

// Adds the compiler, the command, and the failure or the measurements. They are those of the result
// if there is one, and otherwise those of the input.
static void add_baseline(json_t *json, const struct run_facts *facts) {
  const struct baseline *baseline = facts->baseline;
  const struct reduction *reduction = facts->reduction;
  if (baseline->status == BASELINE_FAILS) {
    json_object_set_new(json, "llvm", json_of_bytes(baseline->toolchain->version));
    json_object_set_new(json, "command", json_of_command(baseline->command));
  }
  const struct testcase *testcase = reduction && reduction->has_result ? &reduction->result
                                    : facts->described                 ? facts->described
                                                                       : &baseline->testcase;
  // Under --anonymize, only a finished result is sure to have lost the user's names, so only its
  // message and its kernel's name may be written.
  bool is_anonymized = reduction && reduction->has_result && reduction->status == REDUCTION_DONE;
  if (testcase->has_failure)
    json_object_set_new(json, "failure",
                        json_of_failure(&testcase->failure, facts->is_anonymous && !is_anonymized));
  if (wording_of(testcase)->add_json)
    wording_of(testcase)->add_json(json, facts, testcase, facts->is_anonymous && !is_anonymized);
  // Only experiments can tell the cause.
  if (testcase->has_failure && facts->explanation)
    json_object_set_new(json_object_get(json, "failure"), "cause",
                        json_string(cause_name(facts->explanation->blame.cause)));
  if (facts->explanation && facts->explanation->depth == EXPLAIN_ALL &&
      (!facts->is_anonymous || is_anonymized))
    json_object_set_new(json, "explanation", explanation_json(facts->explanation));
  if (baseline->compilers->good)
    json_object_set_new(json, "good", json_of_bytes(baseline->compilers->good->version));
  if (facts->source && facts->source->count && !facts->is_anonymous)
    json_object_set_new(json, "source", json_of_source(facts->source));
}

// Returns the members that only a run with a reduction has, such as where the time went and how the
// module shrank.
static json_t *json_of_reduction(const struct run_facts *facts) {
  const struct baseline *baseline = facts->baseline;
  const struct statistics *statistics = &facts->reduction->statistics;
  json_t *time = json_pack(
      "{sf sf sf sf sf sf sf sf sf}", "reading", json_rounded(facts->reading_seconds), "startup",
      json_rounded(baseline->startup_seconds), "first_test",
      json_rounded(baseline->first_test_seconds), "search",
      json_rounded(statistics->search_seconds), "loads", json_rounded(statistics->load_seconds),
      "edits", json_rounded(statistics->edit_seconds), "compiles",
      json_rounded(statistics->compile_seconds), "idle", json_rounded(statistics->idle_seconds),
      "confirm", json_rounded(statistics->confirm_seconds));
  json_t *history = json_array();
  for (size_t i = 0; i < statistics->milestones.count; i++)
    json_array_append_new(history,
                          json_pack("[fI]", json_rounded(statistics->milestones.items[i].seconds),
                                    (json_int_t)statistics->milestones.items[i].instructions));
  uint64_t first = baseline->first_test_memory_kb, later = statistics->peak_memory_kb;
  return json_pack("{sb so* so sI so}", "confirmed", facts->reduction->confirmed_by != NULL,
                   "kept_words", facts->is_anonymous ? json_of_list(facts->kept_words) : NULL,
                   "time", time, "peak_memory_kb", (json_int_t)(first > later ? first : later),
                   "history", history);
}

json_t *json_of_run(const struct run_facts *facts) {
  const struct baseline *baseline = facts->baseline;
  const struct reduction *reduction = facts->reduction;
  json_t *json = json_pack("{si ss}", "version", FORMAT_VERSION, "status", facts->status);
  if (facts->message)
    json_object_set_new(
        json, "message",
        json_of_bytes(facts->is_anonymous
                          ? "see standard error; the message may hold names of the input"
                          : facts->message));
  if (baseline)
    add_baseline(json, facts);
  json_t *input = json_of_module(facts->is_anonymous ? "" : facts->input_path,
                                 baseline ? &baseline->input_facts : &(struct module_facts){0},
                                 baseline ? baseline->input->module.length : 0);
  json_t *output =
      reduction && facts->output_path
          ? json_of_module(facts->output_path, &reduction->result.facts, facts->output_bytes)
          : NULL;
  // The first test of the input counts too.
  json_int_t tests = (json_int_t)(reduction ? reduction->statistics.tests : 0) + (baseline != NULL);
  json_object_update_new(json,
                         json_pack("{so so* sI sf so}", "input", input, "output", output, "tests",
                                   tests, "seconds", json_rounded(facts->seconds), "passes",
                                   json_of_passes(reduction ? &reduction->statistics : NULL)));
  if (baseline && reduction)
    json_object_update_new(json, json_of_reduction(facts));
  return json;
}

bool json_write_output(json_t *value, const char *path, char **error) {
  FREED char *dump = memory_require(json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(10)));
  FREED_BY(text_free) struct text content = {0};
  // The JSON may be printed in the log of a CI job, so nothing in it may look like a log command.
  for (const char *at = dump; *at; at++)
    text_add(&content, starts_log_command(at) ? "\\u0023" : (char[]){*at, '\0'});
  text_add(&content, "\n");
  bool ok = file_deliver(path, content.data, content.length, error);
  json_decref(value);
  return ok;
}
