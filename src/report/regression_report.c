#include "report/regression_report.h"

#include "report/json_values.h"
#include "syntax/lit.h"
#include "syntax/prose.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_INLINE_BYTES = 24000, MAX_DIFF_BYTES = 16000, MAX_OPCODES = 12 };

// Appends a table that compares the two compilers. The metric of --worse comes first, for the input
// and for the result.
static void append_numbers(struct text *text, const struct regression *regression) {
  const struct baseline *baseline = regression->baseline;
  const struct testcase *result = &regression->reduction->result;
  const struct measurement *gaps[] = {&baseline->testcase.measurement, &result->measurement};
  uint64_t sizes[] = {baseline->input_facts.instructions, result->facts.instructions};
  const struct compiler_output *outputs = regression->outputs;
  FREED char *good = prose_escape(baseline->compilers->good->version),
             *bad = prose_escape(baseline->toolchain->version);
  text_format(text, "\n## The numbers\n\n| | LLVM %s | LLVM %s |\n|---|--:|--:|\n", good, bad);
  for (size_t i = 0; i < COUNT_OF(gaps); i++) {
    FREED char *before = metric_number(gaps[i]->metric, gaps[i]->reference),
               *after = metric_number(gaps[i]->metric, gaps[i]->value);
    text_format(text, "| **%s**, %s of %" PRIu64 " instructions | %s | %s |\n",
                metric_infos[gaps[i]->metric].unit, i ? "this module" : "the input", sizes[i],
                before, after);
  }
  // The result's other metrics follow. A value is negative if that compiler does not print it.
  for (size_t i = 0; outputs[SIDE_GOOD].kernel && outputs[SIDE_WORSE].kernel && i < METRIC_COUNT;
       i++)
    if (i != gaps[0]->metric && outputs[SIDE_GOOD].kernel->values[i] >= 0 &&
        outputs[SIDE_WORSE].kernel->values[i] >= 0)
      text_format(text, "| %s | %.0f | %.0f |\n", metric_infos[i].unit,
                  outputs[SIDE_GOOD].kernel->values[i], outputs[SIDE_WORSE].kernel->values[i]);
}

struct opcode_count {
  char *opcode;
  long counts[SIDES];
};

static int compare_changes(const void *left, const void *right) {
  const struct opcode_count *one = left, *other = right;
  int order = COMPARE(labs(other->counts[SIDE_WORSE] - other->counts[SIDE_GOOD]),
                      labs(one->counts[SIDE_WORSE] - one->counts[SIDE_GOOD]));
  return order ? order : strcmp(one->opcode, other->opcode);
}

// Appends a table of the opcodes whose counts differ most. A different register allocation changes
// most lines of a diff, and this table shows what else has changed.
static void append_opcodes(struct text *text, const struct compiler_output outputs[SIDES]) {
  FREED_ITEMS ARRAY(struct opcode_count) all = {0};
  for (size_t side = 0; side < SIDES; side++) {
    FOR_ITEMS(line, outputs[side].code) {
      // An instruction is indented by two spaces, and a label is not.
      FREED char *opcode = **line == ' ' ? xstrndup(*line + 2, strcspn(*line + 2, " \t")) : NULL;
      size_t position = 0;
      while (opcode && position < all.count && strcmp(all.items[position].opcode, opcode) != 0)
        position++;
      if (opcode && position == all.count)
        ARRAY_PUSH(all, (struct opcode_count){xstrdup(opcode), {0}});
      if (opcode)
        all.items[position].counts[side]++;
    }
  }
  ARRAY_SORT(all, compare_changes);
  for (size_t i = 0; i < all.count; i++) {
    const struct opcode_count *row = &all.items[i];
    FREED char *name = prose_escape(row->opcode);
    if (i < MAX_OPCODES && row->counts[SIDE_GOOD] != row->counts[SIDE_WORSE])
      text_format(text, "%s| %s | %ld | %ld |\n",
                  i ? "" : "\n| Opcode | Good | Worse |\n|---|--:|--:|\n", name,
                  row->counts[SIDE_GOOD], row->counts[SIDE_WORSE]);
    free(row->opcode);
  }
}

static void append_diff(struct text *text, const char *diff) {
  size_t length = strlen(diff);
  size_t shown =
      length > MAX_DIFF_BYTES ? (size_t)(line_after(diff + MAX_DIFF_BYTES) - diff) : length;
  FREED char *start = xformat("%.*s%s", (int)shown, diff, length > MAX_DIFF_BYTES ? "...\n" : "");
  text_add(text, "\n");
  if (length)
    prose_append_block(text, "diff", start);
  else
    text_add(text, "The instructions are the same.\n");
}

bool good_shows_regression(const struct baseline *baseline) {
  const struct toolchain *good = baseline->compilers->good, *own = baseline->toolchain;
  return good && (!own->release || good->release <= own->release);
}

char *regression_title(const struct regression *regression) {
  FREED char *numbers = measurement_describe(&regression->reduction->result.measurement);
  return xformat("[AMDGPU] %s in LLVM %s: %s",
                 good_shows_regression(regression->baseline) ? "Regression" : "Worse",
                 regression->baseline->toolchain->version, numbers);
}

char *regression_markdown(const struct regression *regression) {
  const struct compiler_output *outputs = regression->outputs;
  const char *module = regression->result.module;
  FREED_BY(command_free) struct command command = baseline_command(regression->baseline);
  FREED char *title = regression_title(regression), *safe = prose_escape(strchr(title, ' ')),
             *run = lit_public_run_line(&command);
  FREED char *file =
      xformat("%s\n\n%s", run,
              strlen(module) <= MAX_INLINE_BYTES ? module : "; The module is in reduced.ll.");
  struct text text = {0};
  text_format(&text, "# [AMDGPU]%s\n\nBoth compilers get this module and these flags.\n\n", safe);
  prose_append_block(&text, "llvm", file);
  append_numbers(&text, regression);
  text_add(&text, "\n## How the outputs differ\n\nThe whole outputs are `good.s` and `worse.s`.\n");
  if (outputs[SIDE_GOOD].kernel && outputs[SIDE_WORSE].kernel) {
    FREED char *name = prose_code(outputs[SIDE_WORSE].kernel->name);
    text_format(&text, "What follows is of %s.\n", name);
    append_opcodes(&text, outputs);
    if (regression->diff)
      append_diff(&text, regression->diff);
  }
  text_format(&text,
              "\n## Notes\n\n- amdgpu-reduce drafted this report.%s%s\n- Suggested labels: "
              "`backend:AMDGPU`%s\n",
              regression->reduction->status == REDUCTION_DONE ? ""
                                                              : " The reduction was cut short.",
              !regression->original ? "" : " The input is `original.ll.gz`.",
              good_shows_regression(regression->baseline) ? ", `regression`" : "");
  return text_take(&text);
}

static char *summarize(const struct baseline *baseline, const struct testcase *testcase) {
  (void)baseline;
  const struct measurement *gap = &testcase->measurement;
  FREED char *numbers = measurement_describe(gap);
  return xformat("%s%s%s", numbers, *gap->function ? ", in " : "", gap->function);
}

static char *comment_on_input(const struct baseline *baseline, const struct testcase *testcase) {
  (void)testcase;
  FREED char *numbers = measurement_describe(&baseline->testcase.measurement),
             *safe = lit_comment(numbers);
  return xformat("The input: %s", safe);
}

static char *describe_result(const struct testcase *testcase) {
  FREED char *numbers = measurement_describe(&testcase->measurement);
  return xformat("The result: %s", numbers);
}

static json_t *json_of_gap(const struct measurement *gap, bool hides_names) {
  return json_pack("{so sf sf}", "kernel", json_of_bytes(hides_names ? "" : gap->function), "good",
                   json_rounded(gap->reference), "worse", json_rounded(gap->value));
}

static void add_json(json_t *json, const struct run_facts *facts, const struct testcase *testcase,
                     bool hides_names) {
  const struct measurement *first = &facts->baseline->testcase.measurement;
  bool has_result = facts->reduction && facts->reduction->has_result;
  json_object_set_new(
      json, "regression",
      json_pack("{ss so so*}", "metric", metric_infos[first->metric].name, "input",
                json_of_gap(first, facts->is_anonymous), "output",
                has_result ? json_of_gap(&testcase->measurement, hides_names) : NULL));
}

const struct result_wording regression_wording = {
    "Worse", "worse:", NULL, summarize, comment_on_input, describe_result, .add_json = add_json};
