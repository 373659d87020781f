#include "analysis/printed_result.h"

#include "process/alarm.h"
#include "syntax/module_header.h"
#include "syntax/releases.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"

// A result with more instructions than this is not tested again, as the test could hold up the end
// of an interrupted run.
enum { MAX_RECHECKED = 500 };

// Whether another test of the result is cheap and can show its failure. A hang takes the whole time
// limit, and a script may take any time.
static bool can_recheck(const struct baseline *baseline, const struct testcase *testcase) {
  return testcase->has_failure && testcase->failure.kind != FAILURE_HANG && testcase->is_printed &&
         !baseline_has(baseline, TRAIT_RUNS_PROGRAMS) &&
         testcase->facts.instructions <= MAX_RECHECKED;
}

// Tests whether the test case's failure also shows with this command and module.
static enum verdict recheck(const struct baseline *baseline, const struct testcase *testcase,
                            const struct command *command, const struct text *module,
                            const struct cancel *cancel) {
  const double grace_seconds = 0.5;
  struct tester tester = baseline->tester;
  tester.setup.run.expected = &testcase->failure;
  tester.setup.run.budget = baseline_budget(baseline, PURPOSE_CANDIDATE,
                                            baseline->first_test_seconds, &testcase->failure);
  // The alarm has no time limit. It lets the test go on briefly after the cancel has fired.
  struct alarm alarm = {.grace_seconds = grace_seconds};
  alarm_start(&alarm, cancel, 0);
  FREED_BY(test_free) struct test test = tester_run_module(&tester, command, module, &alarm.cancel);
  alarm_finish(&alarm);
  return test.verdict;
}

// Converts the module between text and bitcode. The conversion goes on for a short time after the
// cancel has fired, so that a stopped run still saves its result.
static bool convert(const struct baseline *baseline, const struct text *module,
                    enum encoding encoding, const struct cancel *cancel, struct text *converted) {
  const double least_seconds = 1, seconds_per_byte = 1e-6, patience = 30;
  struct alarm alarm = {.grace_seconds = least_seconds + seconds_per_byte * (double)module->length};
  alarm_start(&alarm, cancel, patience * alarm.grace_seconds);
  bool ok = editor_convert(baseline->editor, module, encoding, &alarm.cancel, converted);
  alarm_finish(&alarm);
  return ok;
}

// Whether text that looks like a lit directive may be respelled. A script may look for the very
// spelling that it was shown.
static bool may_disarm(const struct baseline *baseline, const struct testcase *testcase) {
  return testcase->is_printed && !baseline_has(baseline, TRAIT_RUNS_PROGRAMS) &&
         baseline->input->format->disarm;
}

char *printed_module(const struct baseline *baseline, const struct testcase *testcase,
                     const struct cancel *cancel) {
  if (!module_is_bitcode(testcase->module.data))
    return may_disarm(baseline, testcase) ? baseline->input->format->disarm(testcase->module.data)
                                          : xstrdup(testcase->module.data);
  // Only the input is ever bitcode, and the editor may have its disassembly as `stand_in`.
  if (baseline->editor->stand_in.length)
    return xstrdup(baseline->editor->stand_in.data);
  struct text printed = {0};
  if (!convert(baseline, &testcase->module, ENCODING_TEXT, cancel, &printed))
    text_free(&printed);
  return text_take(&printed);
}

// Returns the user's command for the RUN line. A release that warns unless the triple names the GPU
// gets such a triple, if the result is seen to fail with that triple too.
static struct command run_command(const struct baseline *baseline, const struct testcase *testcase,
                                  const struct cancel *cancel) {
  struct command given = baseline_command(baseline);
  const char *triple = baseline->command->triple;
  int release = baseline->toolchain->release;
  if (release < FIRST_RELEASE_WANTING_GPU_TRIPLES || !can_recheck(baseline, testcase) ||
      triple_has_version(triple))
    return given;
  struct command styled = command_in_test_style(&given, triple, /*gpu=*/"");
  target_flags_set_gpu(&styled.flags, baseline->gpu, release);
  bool holds =
      recheck(baseline, testcase, &styled, &testcase->module, cancel) == VERDICT_INTERESTING;
  command_free(holds ? &given : &styled);
  return holds ? styled : given;
}

struct printed_result printed_result_make(const struct baseline *baseline,
                                          const struct testcase *testcase,
                                          const struct cancel *cancel) {
  return (struct printed_result){run_command(baseline, testcase, cancel),
                                 printed_module(baseline, testcase, cancel),
                                 may_disarm(baseline, testcase)};
}

void printed_result_free(struct printed_result *printed) {
  command_free(&printed->command);
  free(printed->module);
}

// Some modules that are valid as text do not read back from bitcode, or no longer fail then.
bool printed_bitcode(const struct baseline *baseline, const struct testcase *testcase,
                     const struct cancel *cancel, struct text *bitcode, const char **obstacle) {
  *obstacle = NULL;
  if (testcase->is_edited_as_text) {
    *obstacle = "no LLVM library here reads this IR; choose a name that ends in .ll";
  } else if (!convert(baseline, &testcase->module, ENCODING_BITCODE, cancel, bitcode)) {
    *obstacle = "the engine could not make bitcode";
  } else if (can_recheck(baseline, testcase)) {
    enum verdict verdict = recheck(baseline, testcase, baseline->command, bitcode, cancel);
    if (verdict != VERDICT_INTERESTING && verdict != VERDICT_NOT_RUN)
      *obstacle = "the module fails only as text; choose a name that ends in .ll";
  }
  return !*obstacle;
}
