#include "analysis/follow_up.h"

#include "format/formats.h"
#include "reduce/baseline_finder.h"
#include "reduce/baseline_request.h"
#include "reduce/reduce.h"
#include "reduce/reduction.h"

#include <string.h>

char *follow_up_reduce(const struct baseline *first, const struct command *command,
                       const char *module, const struct failure *expected,
                       const struct cancel *cancel) {
  struct input input = {{(char *)module, strlen(module), 0}, .format = format_of(command)};
  // A module of another format gets neither the user's choice of passes nor --good. --passes has
  // chosen among the passes of the first format, and only the release that has written such a
  // module can read it.
  bool has_same_format = input.format == first->input->format;
  struct compiler_choice compilers = {.toolchains = first->compilers->toolchains,
                                      .llvm = first->toolchain->program ? first->compilers->llvm
                                                                        : first->toolchain->name,
                                      .program = first->compilers->program,
                                      .good = has_same_format ? first->compilers->good : NULL,
                                      .has_command = true,
                                      .command = *command};
  // The program is that of the first reduction. The triple is found again when the module is read.
  compilers.command.binary = first->command->binary;
  compilers.command.triple = NULL;
  FREED_BY(interests_free) struct interests interests = {0};
  interests_add(&interests, interest_in_failure((struct failure_options){.holds_signature = true}));
  if (compilers.good)
    interests_add(&interests, interest_in_good(compilers.good));
  struct baseline_request finding = {.settings = first->settings,
                                     .compilers = &compilers,
                                     .interests = &interests,
                                     .input = &input,
                                     .path = "",
                                     .goal = GOAL_REDUCE,
                                     .jobs = first->jobs,
                                     .is_unattended = true};
  const struct baseline *baseline = baseline_find(&finding, cancel);
  FREED_BY(reduction_free) struct reduction reduction = {0};
  if (baseline->status == BASELINE_FAILS && failure_alike(expected, &baseline->testcase.failure)) {
    struct reduce_request request = reduce_request_as_asked(baseline, &baseline->testcase, cancel);
    if (!has_same_format)
      request.skipped_passes = (struct pass_set){0};
    reduction = reduce(&request);
  }
  baseline_free(baseline);
  return reduction.has_result && reduction.status == REDUCTION_DONE
             ? text_take(&reduction.result.module)
             : NULL;
}
