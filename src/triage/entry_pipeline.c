#include "triage/entry_pipeline.h"

void entry_pipeline_open(struct entry_pipeline *input, const struct batch *batch, const char *path,
                         enum baseline_goal goal, size_t jobs) {
  const struct cancel *cancel = batch_cancel(batch);
  *input = (struct entry_pipeline){.pipeline.request = {batch->options->settings, path,
                                                        batch->options->clang, .jobs = jobs,
                                                        .is_unattended = true, .stop = cancel},
                                   .status = BASELINE_BAD_INPUT};
  FREED char *reason = NULL;
  if (!pipeline_load(&input->pipeline, cancel, &input->unreadable))
    return;
  if (pipeline_reproduce(&input->pipeline, goal, cancel, &reason))
    input->status = input->pipeline.baseline->status;
  else
    input->unreadable = xformat("%s: %s", path, reason);
}

json_t *entry_pipeline_message(const struct entry_pipeline *input) {
  enum { MAX_MESSAGE_BYTES = 500 };
  FREED char *start = xstrndup(
      input->unreadable ? input->unreadable : input->pipeline.baseline->message, MAX_MESSAGE_BYTES);
  return json_of_bytes(start);
}

struct list entry_pipeline_operations(const struct entry_pipeline *input) {
  const struct baseline *baseline = input->pipeline.baseline;
  // Operations are read from LLVM's own print, as the input may be bitcode or have another layout.
  FREED_BY(testcase_free) struct testcase printed;
  bool ok = baseline_print_input(baseline, input->pipeline.request.stop, &printed);
  return baseline->input->format->operations(ok ? printed.module.data : "",
                                             baseline->testcase.failure.function);
}

void entry_pipeline_close(struct entry_pipeline *input) {
  pipeline_free(&input->pipeline);
  free(input->unreadable);
}
