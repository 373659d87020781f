#include "triage/subject.h"

#include "report/json.h"
#include "triage/operations.h"

#include <stdlib.h>

// With no --timeout, an input gets this long before it is set aside.
static const double least_patience_seconds = 20, patience_seconds_per_byte = 20e-6;
enum { MAX_MESSAGE_BYTES = 500 };

void subject_open(struct subject *subject, const struct batch *batch, const char *path,
                  enum finding_goal goal, size_t jobs) {
  const struct cancel *cancel = batch_cancel(batch);
  *subject = (struct subject){.settings = *batch->plan->settings, .status = FINDING_BAD_INPUT};
  struct input_options reading = {batch->plan->clang, &cancel->is_fired};
  if (input_load(path, &reading, &subject->input, &subject->unreadable)) {
    size_t extra_seconds =
        (size_t)((double)subject->input.module.length * patience_seconds_per_byte);
    subject->settings.jobs = jobs;
    subject->settings.patience_seconds = least_patience_seconds + (double)extra_seconds;
    subject->status =
        finding_find(&subject->settings, path, &subject->input, goal, cancel, &subject->finding);
  }
}

json_t *subject_message(const struct subject *subject) {
  const char *whole = subject->unreadable ? subject->unreadable : subject->finding.message;
  char *start = xstrndup(whole, MAX_MESSAGE_BYTES);
  json_t *message = json_of_bytes(start);
  free(start);
  return message;
}

struct list subject_operations(struct subject *subject) {
  // The input may be bitcode, or text in any layout; the engine holds it and prints it.
  struct request reprint = {
      .is = {.action = ACTION_EDIT, .edits = true, .pass = PASS_reprint, .may_grow = true},
      .sites = &(struct site_range){0, 1},
      .site_ranges = 1};
  struct finding *finding = &subject->finding;
  struct job job;
  struct reply_header reply;
  struct text printed = {0};
  workspace_start_job(&finding->workspace, &reprint, &job);
  bool ok = job_next(&job, 0, finding->workspace.cancel, &reply, &printed) == JOB_REPLIED &&
            reply.kind == REPLY_EDITED;
  job_close(&job);
  struct list operations =
      operations_in(ok ? printed.data : "", finding->specimen.failure.function);
  text_free(&printed);
  return operations;
}

void subject_close(struct subject *subject) {
  if (!subject->unreadable)
    finding_free(&subject->finding);
  input_free(&subject->input);
  free(subject->unreadable);
}
