#include "report/regression_report.h"

#include "process/program.h"
#include "report/lit.h"
#include "report/prose.h"
#include "report/result_file.h"
#include "support/file.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_INLINE_BYTES = 24000, MAX_DIFF_BYTES = 16000, MAX_OPCODES = 12 };
enum side { GOOD, BAD, SIDES };

struct outputs {
  const char *versions[SIDES];
  struct kernel_usages usages[SIDES];
  const struct kernel_usage *kernel[SIDES]; // may be NULL
  struct list code[SIDES];                  // its instructions and labels
};

static char *assembly_of(const struct baseline *baseline, const struct testcase *result,
                         enum side side, const struct cancel *cancel) {
  FREED_BY(command_free) struct command command = command_copy(&baseline->command);
  flags_remove(&command.flags, "filetype");
  struct compile_options options = {.limits = baseline->tester.setup.options.limits,
                                    .output = OUTPUT_READ};
  struct compiler real = compiler_prefer_binary(&baseline->tester.setup.compiler, &command);
  FREED_BY(candidate_free)
  struct candidate candidate = candidate_of_module(&command, &result->module);
  FREED_BY(compilation_free)
  struct compilation run =
      side == GOOD ? good_compiler_run(baseline->settings->good, &candidate, &options, cancel)
                   : compiler_run(&real, &candidate, &options, cancel);
  return text_take(&run.result.output);
}

static struct list code_of(const struct kernel_usage *kernel) {
  struct list code = {0};
  for (const char *line = kernel ? kernel->begin : NULL; line && line < kernel->end;
       line = line_after(line)) {
    size_t length = strcspn(line, ";\n");
    while (length && isspace((unsigned char)line[length - 1]))
      length--;
    if ((*line == '\t' && isalpha((unsigned char)line[1])) || starts_with(line, ".LBB"))
      list_adopt(&code, xformat("%s%.*s", *line == '\t' ? "  " : "", (int)length - (*line == '\t'),
                                line + (*line == '\t')));
  }
  return code;
}

static void append_numbers(struct text *text, const struct run_facts *facts,
                           const struct outputs *outputs) {
  const struct gap *gaps[] = {&facts->baseline->testcase.gap, &facts->reduction->result.gap};
  uint64_t sizes[] = {facts->baseline->input_facts.instructions,
                      facts->reduction->result.facts.instructions};
  FREED char *good = prose_escape(outputs->versions[GOOD]),
             *bad = prose_escape(outputs->versions[BAD]);
  text_format(text, "\n## The numbers\n\n| | LLVM %s | LLVM %s |\n|---|--:|--:|\n", good, bad);
  for (size_t i = 0; i < COUNT_OF(gaps); i++) {
    FREED char *before = metric_number(gaps[i]->metric, gaps[i]->good),
               *after = metric_number(gaps[i]->metric, gaps[i]->bad);
    text_format(text, "| **%s**, %s of %" PRIu64 " instructions | %s | %s |\n",
                metric_infos[gaps[i]->metric].unit, i ? "this module" : "the input", sizes[i],
                before, after);
  }
  for (size_t i = 0; outputs->kernel[GOOD] && outputs->kernel[BAD] && i < METRIC_COUNT; i++)
    if (i != gaps[0]->metric && outputs->kernel[GOOD]->values[i] >= 0 &&
        outputs->kernel[BAD]->values[i] >= 0)
      text_format(text, "| %s | %.0f | %.0f |\n", metric_infos[i].unit,
                  outputs->kernel[GOOD]->values[i], outputs->kernel[BAD]->values[i]);
}

struct opcode_count {
  char *opcode;
  long counts[SIDES];
};

static int compare_changes(const void *left, const void *right) {
  const struct opcode_count *one = left, *other = right;
  int order = COMPARE(labs(other->counts[BAD] - other->counts[GOOD]),
                      labs(one->counts[BAD] - one->counts[GOOD]));
  return order ? order : strcmp(one->opcode, other->opcode);
}

// Other registers make most lines differ; this shows what else does.
static void append_opcodes(struct text *text, const struct outputs *outputs) {
  FREED_ITEMS ARRAY(struct opcode_count) all = {0};
  for (size_t side = 0; side < SIDES; side++) {
    FOR_ITEMS(line, outputs->code[side]) {
      FREED char *opcode = **line == ' ' ? xstrndup(*line + 2, strcspn(*line + 2, " \t")) : NULL;
      size_t place = 0;
      while (opcode && place < all.count && strcmp(all.items[place].opcode, opcode) != 0)
        place++;
      if (opcode && place == all.count)
        ARRAY_PUSH(all, (struct opcode_count){xstrdup(opcode), {0}});
      if (opcode)
        all.items[place].counts[side]++;
    }
  }
  ARRAY_SORT(all, compare_changes);
  for (size_t i = 0; i < all.count; i++) {
    const struct opcode_count *row = &all.items[i];
    FREED char *name = prose_escape(row->opcode);
    if (i < MAX_OPCODES && row->counts[GOOD] != row->counts[BAD])
      text_format(text, "%s| %s | %ld | %ld |\n",
                  i ? "" : "\n| Opcode | Good | Worse |\n|---|--:|--:|\n", name, row->counts[GOOD],
                  row->counts[BAD]);
    free(row->opcode);
  }
}

static void append_diff(struct text *text, const struct outputs *outputs,
                        const struct cancel *cancel) {
  FREED char *error = NULL, *folder = folder_create_temporary(&error);
  FREED_BY(list_free)
  struct list arguments = list_split("diff -u --label good.s --label worse.s", " ");
  for (size_t side = 0; folder && side < SIDES; side++) {
    FREED char *lines = list_join(&outputs->code[side], "\n"), *file = xformat("%s\n", lines),
               *ignored = NULL;
    list_adopt(&arguments, xformat("%s/%zu", folder, side));
    file_replace(arguments.items[arguments.count - 1], file, strlen(file), &ignored);
  }
  if (!folder)
    return;
  FREED_BY(process_result_free)
  struct process_result run = program_run(
      &(struct program){.arguments = arguments.items, .wants_output = true, .cancel = cancel});
  folder_remove(folder);
  if (run.output.length > MAX_DIFF_BYTES) {
    text_truncate(&run.output,
                  (size_t)(line_after(run.output.data + MAX_DIFF_BYTES) - run.output.data));
    text_add(&run.output, "...\n");
  }
  text_add(text, "\n");
  if (run.output.length)
    prose_append_block(text, "diff", run.output.data);
  else if (process_succeeded(&run))
    text_add(text, "The instructions are the same.\n");
}

static char *markdown_of(const struct run_facts *facts, const char *title,
                         const struct outputs *outputs, const struct cancel *cancel) {
  const struct testcase *result = &facts->reduction->result;
  FREED_BY(command_free) struct command command = baseline_command(facts->baseline);
  FREED char *safe = prose_escape(strchr(title, ' ')), *run = lit_public_run_line(&command),
             *module = result_module(facts->baseline, result);
  FREED char *file =
      xformat("%s\n\n%s", run,
              strlen(module) <= MAX_INLINE_BYTES ? module : "; The module is in reduced.ll.");
  struct text text = {0};
  text_format(&text, "# [AMDGPU]%s\n\nBoth compilers get this module and these flags.\n\n", safe);
  prose_append_block(&text, "llvm", file);
  append_numbers(&text, facts, outputs);
  text_add(&text, "\n## How the outputs differ\n\nThe whole outputs are `good.s` and `worse.s`.\n");
  if (outputs->kernel[GOOD] && outputs->kernel[BAD]) {
    FREED char *name = prose_code(outputs->kernel[BAD]->name);
    text_format(&text, "What follows is of %s.\n", name);
    append_opcodes(&text, outputs);
    append_diff(&text, outputs, cancel);
  }
  text_format(&text,
              "\n## Notes\n\n- amdgpu-reduce drafted this report.%s%s\n- Suggested labels: "
              "`backend:AMDGPU`, `regression`\n",
              facts->reduction->status == REDUCTION_DONE ? "" : " The reduction was cut short.",
              facts->is_anonymous ? "" : " The input is `original.ll.gz`.");
  return text_take(&text);
}

struct regression_report regression_report_make(const struct run_facts *facts,
                                                const struct cancel *cancel) {
  const struct baseline *baseline = facts->baseline;
  const struct testcase *result = &facts->reduction->result;
  FREED char *numbers = gap_describe(&result->gap, baseline->settings->good);
  struct regression_report report = {
      xformat("[AMDGPU] Regression in LLVM %s: %s", baseline->version, numbers),
      .bad_assembly = assembly_of(baseline, result, BAD, cancel),
      .good_assembly = assembly_of(baseline, result, GOOD, cancel)};
  struct outputs outputs = {{baseline->settings->good->version, baseline->version},
                            .usages = {kernel_usages_read(report.good_assembly),
                                       kernel_usages_read(report.bad_assembly)}};
  for (size_t side = 0; side < SIDES; side++) {
    outputs.kernel[side] = *result->gap.kernel
                               ? kernel_usages_find(&outputs.usages[side], result->gap.kernel)
                               : outputs.usages[side].items;
    outputs.code[side] = code_of(outputs.kernel[side]);
  }
  report.markdown = markdown_of(facts, report.title, &outputs, cancel);
  for (size_t side = 0; side < SIDES; side++) {
    kernel_usages_free(&outputs.usages[side]);
    list_free(&outputs.code[side]);
  }
  return report;
}

void regression_report_free(struct regression_report *report) {
  free(report->title);
  free(report->markdown);
  free(report->bad_assembly);
  free(report->good_assembly);
}
