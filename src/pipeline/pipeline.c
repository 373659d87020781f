#include "pipeline/pipeline.h"

#include "analysis/examine.h"
#include "analysis/printed_result.h"
#include "analysis/private_words.h"
#include "format/module_for_log.h"
#include "format/own_words.h"
#include "input/load.h"
#include "pipeline/build_toolchain.h"
#include "pipeline/reproduction.h"
#include "reduce/baseline_finder.h"
#include "reduce/reduce.h"
#include "report/result_file.h"
#include "support/error.h"
#include "support/file.h"

#include <string.h>

bool pipeline_load(struct pipeline *pipeline, const struct cancel *cancel, char **error) {
  const struct pipeline_request *request = &pipeline->request;
  struct input_options reading = input_options_for(request->settings, request->clang, cancel);
  return input_load(request->path, &reading, &pipeline->input, error) &&
         (!request->log || input_apply_log(request->log, &pipeline->input, error));
}

bool pipeline_reproduce(struct pipeline *pipeline, enum baseline_goal goal,
                        const struct cancel *cancel, char **error) {
  const struct pipeline_request *request = &pipeline->request;
  const struct settings *settings = request->settings;
  pipeline->compilers = settings->compilers;
  if (!build_toolchain_choose(&pipeline->compilers, &pipeline->input, cancel, error))
    return false;
  struct baseline_request finding = {
      settings,         &pipeline->compilers,   &settings->interests,
      &pipeline->input, request->path,          goal,
      request->jobs,    request->is_unattended, .long_compile = request->long_compile};
  pipeline->baseline = reproduction_find(&finding, &pipeline->input, &pipeline->compilers, cancel);
  return true;
}

struct reduced pipeline_reduce(const struct pipeline *pipeline, const struct testcase *start,
                               struct observer observer, const struct cancel *cancel) {
  const struct baseline *baseline = pipeline->baseline;
  struct reduce_request request = reduce_request_as_asked(baseline, start, cancel);
  request.observer = observer;
  struct reduced reduced = {.reduction = reduce(&request)};
  struct testcase *result = &reduced.reduction.result;
  if (result->has_failure) {
    struct failure examined =
        failure_examine(baseline, result, /*keeps_launch=*/false, pipeline->request.stop);
    failure_free(&result->failure);
    result->failure = examined;
  }
  // Two checks look for what --anonymize has left: one knows the module's names and strings, and
  // the other compares plain words with the user's input.
  if (reduced.reduction.has_result && request.anonymizes) {
    own_words_list(baseline->editor, result, &reduced.kept_words);
    private_words_find(baseline, &result->module, /*cleared=*/&(struct text){0},
                       &reduced.kept_words);
  }
  return reduced;
}

char *pipeline_result_text(const struct pipeline *pipeline, const struct testcase *result,
                           const struct cancel *cancel) {
  FREED_BY(printed_result_free)
  struct printed_result printed = printed_result_make(pipeline->baseline, result, cancel);
  return result_text(pipeline->baseline, result, &printed);
}

bool path_is_bitcode(const char *path) {
  return ends_with(path, ".bc") || ends_with(path, ".bc.gz");
}

bool pipeline_save(const struct pipeline *pipeline, const struct testcase *result, const char *path,
                   const struct cancel *cancel, size_t *bytes, char **error) {
  FREED_BY(text_free) struct text content = {0};
  const char *obstacle;
  if (!path_is_bitcode(path)) {
    content.data = pipeline_result_text(pipeline, result, cancel);
    // Text that goes to a terminal or a pipe may end up in a log, so bytes that are unsafe there
    // are escaped.
    if (strcmp(path, "-") == 0 || file_is_special(path))
      replace_string(&content.data, module_for_log(content.data));
    content.length = strlen(content.data);
  } else if (!printed_bitcode(pipeline->baseline, result, cancel, &content, &obstacle)) {
    return FAIL(error, "cannot write %s: %s", path, obstacle);
  }
  if (bytes)
    *bytes = content.length;
  return file_deliver(path, content.data, content.length, error);
}

void reduced_free(struct reduced *reduced) {
  reduction_free(&reduced->reduction);
  list_free(&reduced->kept_words);
}

void pipeline_free(struct pipeline *pipeline) {
  baseline_free(pipeline->baseline);
  input_free(&pipeline->input);
}
