#include "analysis/regression.h"

#include "interest/good_run.h"
#include "process/program.h"
#include "reduce/confirmation.h"
#include "support/file.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// Returns the assembly that one side's real tool makes of the result. -filetype is removed, as it
// could ask for an object file.
static char *assembly_of(const struct baseline *baseline, const struct testcase *result,
                         enum side side, const struct cancel *cancel) {
  FREED_BY(command_free) struct command command = command_copy(baseline->command);
  flags_remove(&command.flags, "filetype");
  struct test_setup setup = confirming_tester(&baseline->tester).setup;
  setup.run.output = OUTPUT_READ;
  setup.run.budget =
      baseline_budget(baseline, PURPOSE_CANDIDATE, baseline->first_test_seconds, NULL);
  FREED_BY(candidate_free)
  struct candidate candidate = candidate_of_module(&command, &result->module);
  FREED_BY(compilation_free)
  struct compilation run = side == SIDE_GOOD
                               ? good_run(baseline->compilers->good, &candidate, &setup, cancel)
                               : toolchain_run(baseline->toolchain, &candidate, &setup.run, cancel);
  return text_take(&run.result.output);
}

// Returns the kernel's instructions and block labels, without comments and directives.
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

// Runs diff on the code of the two kernels. Returns NULL if diff could not be run.
static char *diff_of(const struct compiler_output outputs[SIDES], const struct cancel *cancel) {
  enum { TIMEOUT_SECONDS = 60 };
  FREED char *error = NULL, *folder = folder_create_temporary(&error);
  if (!folder)
    return NULL;
  FREED_BY(list_free)
  struct list arguments = list_split("diff -u --label good.s --label worse.s", " ");
  for (size_t side = 0; side < SIDES; side++) {
    FREED char *lines = list_join(&outputs[side].code, "\n"), *file = xformat("%s\n", lines),
               *ignored = NULL;
    list_adopt(&arguments, xformat("%s/%zu", folder, side));
    file_replace(arguments.items[arguments.count - 1], file, strlen(file), &ignored);
  }
  FREED_BY(process_result_free)
  struct process_result run = program_run(&(struct program){.arguments = arguments.items,
                                                            .wants_output = true,
                                                            .timeout_seconds = TIMEOUT_SECONDS,
                                                            .cancel = cancel});
  folder_remove(folder);
  // diff exits with status 1 when the files differ, so any output counts as success.
  return run.output.length || process_succeeded(&run) ? text_take(&run.output) : NULL;
}

struct regression regression_examine(const struct baseline *baseline,
                                     const struct reduction *reduction, bool is_anonymous,
                                     const struct cancel *cancel) {
  const struct testcase *result = &reduction->result;
  const char *measured = result->measurement.function;
  struct regression regression = {baseline, reduction,
                                  .result = printed_result_make(baseline, result, cancel)};
  for (enum side side = 0; side < SIDES; side++) {
    struct compiler_output *output = &regression.outputs[side];
    output->assembly = assembly_of(baseline, result, side, cancel);
    output->usages = kernel_usages_read(output->assembly);
    // A compile time is measured for no particular kernel, so the first kernel is shown then.
    output->kernel =
        *measured ? kernel_usages_find(&output->usages, measured) : output->usages.items;
    output->code = code_of(output->kernel);
  }
  regression.diff = diff_of(regression.outputs, cancel);
  if (!is_anonymous)
    regression.original =
        printed_module(baseline, &(struct testcase){.module = baseline->input->module}, cancel);
  return regression;
}

void regression_free(struct regression *regression) {
  for (size_t side = 0; side < SIDES; side++) {
    free(regression->outputs[side].assembly);
    kernel_usages_free(&regression->outputs[side].usages);
    list_free(&regression->outputs[side].code);
  }
  printed_result_free(&regression->result);
  free(regression->original);
  free(regression->diff);
}
