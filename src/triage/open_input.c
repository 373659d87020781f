#include "triage/open_input.h"

#include "input/load.h"
#include "reduce/piped_commands.h"
#include "report/result_json.h"
#include "triage/operations.h"

#include <stdlib.h>

// With no --timeout, an input gets this long before it is set aside.
static const double least_patience_seconds = 20, patience_seconds_per_byte = 20e-6;
enum { MAX_MESSAGE_BYTES = 500 };

bool open_input_read(struct open_input *input, const struct batch *batch, const char *path) {
  *input =
      (struct open_input){.own.settings = *batch->options->settings, .status = BASELINE_BAD_INPUT};
  struct input_options reading =
      input_options_for(batch->options->settings, batch->options->clang, batch_cancel(batch));
  FREED char *reason = NULL;
  if (input_load(path, &reading, &input->input, &input->unreadable) &&
      !input_settings_take_toolchain(&input->own, &input->input, batch_cancel(batch), &reason))
    input->unreadable = xformat("%s: %s", path, reason);
  return !input->unreadable;
}

void open_input_open(struct open_input *input, const struct batch *batch, const char *path,
                     enum baseline_goal goal, size_t jobs) {
  open_input_read(input, batch, path);
  open_input_find(input, batch, path, goal, jobs);
}

void open_input_find(struct open_input *input, const struct batch *batch, const char *path,
                     enum baseline_goal goal, size_t jobs) {
  const struct cancel *cancel = batch_cancel(batch);
  if (!input->unreadable) {
    size_t extra_seconds = (size_t)((double)input->input.module.length * patience_seconds_per_byte);
    input->own.settings.jobs = jobs;
    input->own.settings.patience_seconds = least_patience_seconds + (double)extra_seconds;
    input->status = baseline_find_piped(&input->own.settings, path, &input->input, goal, cancel,
                                        &input->baseline);
  }
}

json_t *open_input_message(const struct open_input *input) {
  const char *whole = input->unreadable ? input->unreadable : input->baseline.message;
  FREED char *start = xstrndup(whole, MAX_MESSAGE_BYTES);
  return json_of_bytes(start);
}

struct list open_input_operations(struct open_input *input) {

  struct baseline *baseline = &input->baseline;
  FREED_BY(testcase_free) struct testcase printed;
  bool ok = baseline_print_input(baseline, &printed);
  return operations_in(ok ? printed.module.data : "", baseline->testcase.failure.function);
}

void open_input_close(struct open_input *input) {
  if (!input->unreadable)
    baseline_free(&input->baseline);
  input_free(&input->input);
  input_settings_free(&input->own);
  free(input->unreadable);
}
