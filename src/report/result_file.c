#include "report/result_file.h"

#include "report/lit.h"
#include "report/prose.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/module_header.h"
#include "syntax/releases.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"

#include <string.h>

// A larger module could hold up the end of an interrupted run.
enum { MAX_RECHECKED = 500 };

static bool can_recheck(const struct baseline *baseline, const struct testcase *testcase) {
  return testcase->has_failure && testcase->failure.kind != FAILURE_HANG && testcase->is_printed &&
         !settings_have(baseline->settings, TRAIT_RUNS_PROGRAMS) &&
         testcase->facts.instructions <= MAX_RECHECKED;
}

static enum verdict recheck(const struct baseline *baseline, const struct testcase *testcase,
                            const struct command *command, const struct text *module) {
  struct tester tester = baseline->tester;
  tester.setup.expected = &testcase->failure;
  FREED_BY(test_free) struct test test = tester_run_module(&tester, command, module, NULL);
  return test.verdict;
}

// A script may look for the very spelling that it was shown, and MIR has no other.
static bool may_respell(const struct baseline *baseline, const struct testcase *testcase) {
  return testcase->is_printed && !settings_have(baseline->settings, TRAIT_RUNS_PROGRAMS) &&
         !baseline->input->is_mir;
}

char *result_module(const struct baseline *baseline, const struct testcase *testcase) {
  struct text printed = {0};
  if (module_is_bitcode(testcase->module.data) && baseline->is_edited_as_text)
    return xstrdup(baseline->stand_in.data);
  if (module_is_bitcode(testcase->module.data)) {
    if (!session_convert(&baseline->session.setup, &testcase->module, FORMAT_TEXT, &printed))
      text_free(&printed);
    return text_take(&printed);
  }

  return may_respell(baseline, testcase) ? lit_disarm(testcase->module.data)
                                         : xstrdup(testcase->module.data);
}

char *result_summary(const struct baseline *baseline, const struct testcase *testcase) {
  const struct interest *first = baseline->settings->interests.all.items[0];
  const struct gap *gap = &testcase->gap;
  if (gap->kernel) {
    FREED char *numbers = gap_describe(gap, baseline->settings->good);
    return xformat("%s%s%s", numbers, *gap->kernel ? ", in " : "", gap->kernel);
  }
  return testcase->has_failure
             ? xstrdup(testcase->failure.signature)
             : prose_one_line(baseline->settings->anonymizes ? first->anonymous_summary
                                                             : first->summary);
}

// The user's command; but with the GPU in the triple for a release that warns without it, if the
// result is seen to fail that way too.
static struct command run_command(const struct baseline *baseline,
                                  const struct testcase *testcase) {
  struct command given = baseline_command(baseline);
  const char *triple = baseline->command.triple;
  int release = compiler_release(&baseline->tester.setup.compiler);
  if (release < FIRST_RELEASE_WANTING_GPU_TRIPLES || triple_has_version(triple) ||
      !can_recheck(baseline, testcase))
    return given;
  struct command styled = command_in_test_style(&given, triple, "");
  target_flags_set_gpu(&styled.flags, baseline->gpu, release);
  bool holds = recheck(baseline, testcase, &styled, &testcase->module) == VERDICT_KEEPS;
  command_free(holds ? &given : &styled);
  return holds ? styled : given;
}

char *result_text(const struct baseline *baseline, const struct testcase *testcase) {
  const struct settings *settings = baseline->settings;
  const char *mark = command_form(&baseline->command)->comment;
  struct text text = {0};
  if (settings_have(settings, TRAIT_COMPILES)) {
    FREED_BY(command_free) struct command command = run_command(baseline, testcase);
    FREED char *line = lit_run_line(&command);
    text_format(&text, "%s\n", line);
  } else {
    const struct interest *first = settings->interests.all.items[0];
    const struct list *commands =
        settings->anonymizes ? &first->anonymous_commands : &first->commands;
    for (size_t i = 0; i < commands->count; i++)
      text_format(&text, "%s RUN: %s %%s\n", mark, commands->items[i]);
  }
  FREED char *summary = result_summary(baseline, testcase),
             *module = result_module(baseline, testcase);
  FREED char *comment = lit_comment(summary);
  // A module that had to keep its spelling may hold directives; lit reads no further than END.
  text_format(&text, "%s LLVM %s: %s\n", mark, baseline->version, comment);
  if (testcase->gap.kernel) {
    FREED char *numbers = gap_describe(&baseline->testcase.gap, settings->good),
               *safe = lit_comment(numbers);
    text_format(&text, "%s The input: %s\n", mark, safe);
  } else if (settings->good) {
    FREED char *version = lit_comment(settings->good->version);
    text_format(&text, "%s LLVM %s compiles it.\n", mark, version);
  }
  if (!may_respell(baseline, testcase) && lit_sees_directive(module))
    text_format(&text, "%s END.\n", mark);
  text_format(&text, "\n%s", module);
  return text_take(&text);
}

bool result_path_is_bitcode(const char *path) {
  return ends_with(path, ".bc") || ends_with(path, ".bc.gz");
}

// Some modules that are valid as text do not read back from bitcode, or no longer fail.
static bool make_bitcode(const struct baseline *baseline, const struct testcase *testcase,
                         const char *path, struct text *bitcode, char **error) {
  if (testcase->is_edited_as_text)
    return FAIL(
        error,
        "cannot write %s: no LLVM library here reads this IR; choose a name that ends in .ll",
        path);
  if (!session_convert(&baseline->session.setup, &testcase->module, FORMAT_BITCODE, bitcode))
    return FAIL(error, "cannot write %s: the engine could not make bitcode", path);
  if (!can_recheck(baseline, testcase))
    return true;
  enum verdict verdict = recheck(baseline, testcase, &baseline->command, bitcode);
  bool is_lost = verdict != VERDICT_KEEPS && verdict != VERDICT_NOT_RUN;
  return !is_lost || FAIL(error,
                          "cannot write %s: the module fails only as text; choose a name "
                          "that ends in .ll",
                          path);
}

bool result_write(const struct baseline *baseline, const struct testcase *testcase,
                  const char *path, size_t *bytes, char **error) {
  FREED_BY(text_free) struct text content = {0};
  bool ok = true;
  if (result_path_is_bitcode(path)) {
    ok = make_bitcode(baseline, testcase, path, &content, error);
  } else {
    content.data = result_text(baseline, testcase);
    content.length = strlen(content.data);
  }
  ok = ok && file_deliver(path, content.data, content.length, error);
  if (bytes)
    *bytes = content.length;
  return ok;
}
