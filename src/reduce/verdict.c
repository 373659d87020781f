#include "reduce/verdict.h"

#include "input/form.h"
#include "pool/program.h"
#include "support/file.h"
#include "support/flags.h"

#include <stdlib.h>
#include <string.h>

static struct program contained(const struct judge *judge, const struct list *arguments,
                                const struct cancel *cancel) {
  return (struct program){.arguments = arguments->items,
                          .symbolize = judge->symbolizes,
                          .timeout_seconds = judge->timeout_seconds,
                          .memory_limit_mb = judge->memory_limit_mb,
                          .cancel = cancel ? &cancel->is_fired : NULL};
}

static struct list compiler_arguments(const struct judge *judge) {
  struct command command = judge_full_command(judge);
  struct list arguments = {0};
  list_add(&arguments, judge->program);
  list_add_all(&arguments, &command.flags);
  if (!flags_get(&command.flags, "disable-output")) {
    list_add(&arguments, "-o");
    list_add(&arguments, judge->settings->output_regexes.count ? "-" : "/dev/null");
  }
  command_free(&command);
  return arguments;
}

// Whether the first failure has been told in full. Naming the frames of its stack takes llc longer
// than all else, and after an error it compiles on.
static bool has_named_failure(const struct text *diagnostics) {
  enum { SEARCHED_BYTES = 1 << 16 };
  if (diagnostics->length > SEARCHED_BYTES)
    return false;
  const char *text = diagnostics->data, *fatal = strstr(text, "LLVM ERROR: ");
  return (starts_with(text, "error: ") && strchr(text, '\n')) ||
         (fatal && strstr(fatal, "\nStack dump without symbol names"));
}

static struct program compiler(const struct judge *judge, const struct list *arguments,
                               const struct cancel *cancel) {
  struct program program = contained(judge, arguments, cancel);
  program.wants_output = judge->settings->output_regexes.count;
  program.has_said_enough =
      judge->settings->reads_diagnostics || judge->symbolizes ? NULL : has_named_failure;
  return program;
}

struct standby *verdict_start_standby(const struct judge *judge) {
  struct judge real = *judge;
  char *tool = engine_tool(judge->engine, command_tool(judge->command));
  real.program = tool;
  struct standby *standby = NULL;
  if (tool && !judge->program && settings_want_failure(judge->settings)) {
    struct list arguments = compiler_arguments(&real);
    struct program program = compiler(judge, &arguments, NULL);
    standby = standby_start(&program);
    list_free(&arguments);
  }
  free(tool);
  return standby;
}

void verdict_run_compiler(const struct judge *judge, struct test *test,
                          const struct cancel *cancel) {
  if (judge->standby && standby_run(judge->standby, test->module, cancel, &test->ending))
    return;
  struct list arguments = compiler_arguments(judge);
  struct program program = compiler(judge, &arguments, cancel);
  program.input = test->module;
  program_run(&program, &test->ending);
  list_free(&arguments);
}

static bool output_surprises(const struct settings *settings, const struct test *test) {
  const char *output = test->ending.output.data ? test->ending.output.data : "";
  for (size_t i = 0; i < settings->output_regexes.count; i++) {
    const regex_t *regex = &settings->output_regexes.items[i];
    if (regexec(regex, output, 0, NULL, 0) != 0 ||
        regexec(regex, test->module->data, 0, NULL, 0) == 0)
      return false;
  }
  return true;
}

static enum verdict weigh_failure(const struct judge *judge, struct test *test) {
  const struct settings *settings = judge->settings;
  const struct failure *failure = &test->specimen.failure;
  bool hang_counts = settings->timeout_seconds > 0 || oracle_asks_for_hang(settings->oracle);
  enum verdict miss = failure->kind == FAILURE_HANG ? VERDICT_TIMED_OUT : VERDICT_OTHER_FAILURE;
  if (!settings_want_failure(settings) || (failure->kind == FAILURE_HANG && !hang_counts))
    return miss;
  if (test->ending.kind == ENDING_TIMED_OUT && judge->processor_limit_seconds > 0)
    return VERDICT_TIMED_OUT; // even after the wanted error
  test->unmet = oracle_unmet(settings->oracle, failure, &test->ending.diagnostics);
  bool is_wanted = !judge->wanted || (judge->wanted_is_foreign ? failure_alike : failure_same)(
                                         judge->wanted, failure);
  return !test->unmet && is_wanted ? VERDICT_KEEPS : miss;
}

// A real llc goes on after an unknown GPU, and says that the input is bad by its exit status alone.
static bool was_refused(const struct judge *judge, struct test *test) {
  const char *printed = test->ending.diagnostics.data ? test->ending.diagnostics.data : "";
  bool is_unknown_gpu = judge->program && strstr(printed, "is not a recognized processor");
  if (!is_unknown_gpu && (test->specimen.has_failure ||
                          (test->ending.kind == ENDING_EXITED && test->ending.code == 0)))
    return false;
  test->load = LOAD_REFUSED;
  test->problem = *printed ? xstrndup(printed, strcspn(printed, "\n"))
                           : xformat("ended with status %d and no message", test->ending.code);
  return true;
}

static enum verdict weigh_compile(const struct judge *judge, struct test *test) {
  if (test->ending.kind == ENDING_NOT_RUN)
    return VERDICT_NOT_RUN;
  test->specimen.has_failure = failure_read(&test->ending, &test->specimen.failure);
  if (was_refused(judge, test))
    return test->ending.kind == ENDING_SIGNALLED && !judge->program ? VERDICT_NOT_RUN
                                                                    : VERDICT_INVALID;
  if (test->specimen.has_failure)
    return weigh_failure(judge, test);
  return judge->settings->output_regexes.count && output_surprises(judge->settings, test)
             ? VERDICT_KEEPS
             : VERDICT_COMPILES;
}

// As llvm-reduce calls it: SCRIPT ARGUMENT... FILE, in the user's folder.
static enum verdict run_script(const struct judge *judge, struct test *test, const char *script,
                               const char *file, const struct cancel *cancel) {
  struct list arguments = {0};
  list_add(&arguments, script);
  list_add_all(&arguments, &judge->settings->script_arguments);
  list_add(&arguments, file);
  struct program program = contained(judge, &arguments, cancel);
  ending_free(&test->ending);
  program_run(&program, &test->ending);
  list_free(&arguments);
  if (test->ending.kind == ENDING_NOT_RUN)
    return VERDICT_NOT_RUN;
  if (test->ending.kind == ENDING_TIMED_OUT)
    return VERDICT_TIMED_OUT;
  test->script_refused = test->ending.kind != ENDING_EXITED || test->ending.code != 0;
  return test->script_refused ? VERDICT_COMPILES : VERDICT_KEEPS;
}

// Each test has a folder of its own, as scripts tend to write beside their input.
static enum verdict run_scripts(const struct judge *judge, struct test *test,
                                const struct cancel *cancel) {
  char *folder = folder_create_temporary(&test->problem);
  if (!folder)
    return VERDICT_NOT_RUN;
  char *file = xformat("%s/candidate.%s", folder, judge->scripts_read_bitcode ? "bc" : "ll");
  struct text bitcode = {0};
  bool converts = judge->scripts_read_bitcode && !form_is_bitcode(test->module);
  const struct text *content = converts ? &bitcode : test->module;
  enum verdict verdict = (!converts || judge_convert(judge, test->module, true, &bitcode)) &&
                                 file_replace(file, content->data, content->length, &test->problem)
                             ? VERDICT_KEEPS
                             : VERDICT_NOT_RUN;
  text_free(&bitcode);
  for (size_t i = 0; verdict == VERDICT_KEEPS && i < judge->settings->scripts.count; i++)
    verdict = run_script(judge, test, judge->settings->scripts.items[i], file, cancel);
  folder_remove(folder);
  free(file);
  free(folder);
  return verdict;
}

void verdict_reach(const struct judge *judge, struct test *test, const struct cancel *cancel) {
  bool compiles = settings_compile(judge->settings);
  if (compiles && judge->program)
    verdict_run_compiler(judge, test, cancel);
  test->verdict = compiles ? weigh_compile(judge, test) : VERDICT_KEEPS;
  if (test->verdict == VERDICT_KEEPS && judge->settings->scripts.count)
    test->verdict = run_scripts(judge, test, cancel);
}

char *test_describe(const struct judge *judge, const struct test *test) {
  const struct failure *failure = &test->specimen.failure;
  if (test->problem)
    return xstrdup(test->problem);
  if (test->script_refused)
    return xformat("the test script ends with %s %d",
                   test->ending.kind == ENDING_EXITED ? "status" : "signal", test->ending.code);
  if (test->verdict == VERDICT_NOT_RUN)
    return xformat("the test could not run: %s", test->ending.diagnostics.length
                                                     ? test->ending.diagnostics.data
                                                     : "it was killed");
  if (test->verdict == VERDICT_TIMED_OUT)
    return xformat("still running after %g s", judge->timeout_seconds);
  if (test->unmet)
    return xformat("fails, but the failure does not %s\n%s", test->unmet, failure->message);
  if (test->specimen.has_failure)
    return xformat("fails%s\n%s", test->verdict == VERDICT_KEEPS ? "" : " in another way",
                   failure->message);
  return xstrdup(test->verdict == VERDICT_COMPILES && judge->settings->output_regexes.count
                     ? "compiles, but the pattern is not in the output, or is in the IR already"
                     : "compiles");
}
