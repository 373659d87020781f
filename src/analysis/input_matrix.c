#include "analysis/input_matrix.h"

// Opens the input in the oldest release that reads it, and prints it to `module` if it is bitcode.
// Most other releases can read that print. The baseline's editor will not do, because a baseline
// that has found no failure has settled on no release.
static struct editor *open_in_oldest_library(const struct baseline *baseline,
                                             const struct cancel *cancel, struct text *module) {
  const struct toolchains *releases = baseline->compilers->toolchains;
  const struct input *input = baseline->input;
  for (size_t i = releases->count; input->format->form->is_read_by_library && i--;) {
    FREED_BY(problem_free) struct problem problem = {0};
    struct open_request request = {&input->module,
                                   input->is_bitcode,
                                   .command = baseline->command,
                                   .runs_command = true,
                                   .library = releases->items[i],
                                   .budget = baseline_budget(baseline, PURPOSE_READING, 0, NULL),
                                   .cancel = cancel};
    struct editor *editor = input->format->open(&request, &problem);
    if (editor && (!input->is_bitcode || editor->kind->print_input(editor, cancel, module)))
      return editor;
    editor_free(&editor);
    text_free(module);
  }
  return NULL;
}

bool input_matrix_run(const struct baseline *baseline, const struct cancel *cancel,
                      struct matrix *matrix) {
  bool fails = baseline->status == BASELINE_FAILS;
  if (!fails && baseline->status != BASELINE_NO_FAILURE && baseline->status != BASELINE_TIMED_OUT)
    return false;
  matrix_prepare(baseline->compilers->toolchains);
  FREED_BY(text_free) struct text printed = {0};
  FREED_BY(editor_free) struct editor *oldest = open_in_oldest_library(baseline, cancel, &printed);
  // If no library reads the input, the matrix can still run on IR that the baseline has taken as
  // text.
  const struct editor *reader = oldest ? oldest : baseline->editor;
  if (!reader || (!oldest && !reader->input.is_edited_as_text))
    return false;
  FREED_BY(command_free)
  struct command command =
      command_in_test_style(baseline->command, module_detail(&reader->details, DETAIL_TRIPLE),
                            module_detail(&reader->details, DETAIL_GPU));
  struct probe probe = probe_make(baseline, fails ? &baseline->testcase.failure : NULL,
                                  baseline->first_test_seconds, cancel);
  matrix_run(&probe, &command, printed.length ? printed.data : reader->input.module.data, matrix);
  return true;
}
