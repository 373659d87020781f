#include "report/probe.h"

#include "pool/program.h"
#include "reduce/shortcuts.h"

#include <stdlib.h>
#include <string.h>

static const double least_timeout_seconds = 3, timeout_factor = 10;

struct probe probe_make(const struct judge *judge, const struct failure *failure,
                        double usual_seconds, const struct cancel *cancel) {
  struct probe probe = {judge_without_shortcuts(judge), failure, false, cancel};
  // The user's limit says what a hang is; for other failures it only bounds ours.
  double limit = least_timeout_seconds + timeout_factor * usual_seconds;
  bool limit_was_asked = judge->settings->timeout_seconds > 0 && judge->timeout_seconds < limit;
  bool seeks_hang =
      failure ? failure->kind == FAILURE_HANG : oracle_asks_for_hang(judge->settings->oracle);
  if (!limit_was_asked && !seeks_hang)
    probe.judge.timeout_seconds = limit;
  probe.judge.program = judge->command->binary;
  probe.judge.wanted = NULL;
  judge_take_shortcuts(&probe.judge, true);
  if (failure)
    judge_reuse_children(&probe.judge, failure);
  return probe;
}

struct probe probe_on(const struct probe *probe, struct engine *engine) {
  struct probe other = *probe;
  other.judge.engine = engine;
  other.judge.program = NULL;
  return other;
}

char *probe_tool(const struct probe *probe) {
  const struct judge *judge = &probe->judge;
  return judge->program ? xstrdup(judge->program)
                        : engine_tool(judge->engine, command_tool(judge->command));
}

static bool blames_flag(const struct test *test) {
  static const char *const complaints[] = {
      "Unknown command line", "unknown target feature", "unknown pass",    "-passes: ", "bad value",
      ": for the -",          "is no longer supported", "via module flags"};
  for (size_t i = 0; test->problem && i < COUNT_OF(complaints); i++)
    if (strstr(test->problem, complaints[i]))
      return true;
  return test->load == LOAD_UNKNOWN_FLAG;
}

enum outcome probe_weigh(const struct probe *probe, const struct test *test) {
  const struct failure *failure = &test->specimen.failure;
  if (test->verdict == VERDICT_NOT_RUN)
    return OUTCOME_UNTRIED;
  if (test->verdict == VERDICT_INVALID)
    return blames_flag(test) ? OUTCOME_BAD_FLAG : OUTCOME_UNREADABLE;
  if (!test->specimen.has_failure)
    return OUTCOME_COMPILES;
  if (probe->failure && failure_alike(probe->failure, failure))
    return OUTCOME_SAME;
  return failure->kind == FAILURE_HANG ? OUTCOME_TIMED_OUT : OUTCOME_OTHER;
}

enum outcome probe_run(const struct probe *probe, const struct command *command, const char *module,
                       struct test *test) {
  struct test run = {.verdict = VERDICT_NOT_RUN};
  struct text text = {(char *)module, strlen(module), 0};
  struct judge judge = probe->judge;
  judge.command = command;
  char *tool = probe_tool(probe);
  if (probe->distrusts_engines)
    judge.program = tool;
  if (!cancel_is_fired(probe->cancel))
    judge_module(&judge, &text, &run, probe->cancel);
  if (run.load == LOAD_UNKNOWN_FLAG && tool) {
    test_free(&run);
    judge.program = tool;
    judge_module(&judge, &text, &run, probe->cancel);
  }
  free(tool);
  run.module = NULL;
  enum outcome outcome = probe_weigh(probe, &run);
  if (test)
    *test = run;
  else
    test_free(&run);
  return outcome;
}

bool probe_run_tool(const struct probe *probe, const struct list *flags, const char *module,
                    struct ending *ending) {
  *ending = (struct ending){0};
  char *tool = probe_tool(probe);
  if (!tool)
    return false;
  struct list arguments = {0};
  list_adopt(&arguments, tool);
  list_add_all(&arguments, flags);
  program_run(&(struct program){.arguments = arguments.items,
                                .input = &(struct text){(char *)module, strlen(module), 0},
                                .wants_output = true,
                                .timeout_seconds = probe->judge.timeout_seconds,
                                .memory_limit_mb = probe->judge.memory_limit_mb,
                                .cancel = probe->cancel ? &probe->cancel->is_fired : NULL},
              ending);
  list_free(&arguments);
  text_add(&ending->output, "");
  text_add(&ending->diagnostics, "");
  return true;
}

const char *outcome_name(enum outcome outcome) {
  static const char *const names[OUTCOME_COUNT] = {
      [OUTCOME_UNTRIED] = "untried",       [OUTCOME_SAME] = "same",
      [OUTCOME_OTHER] = "other",           [OUTCOME_COMPILES] = "compiles",
      [OUTCOME_UNREADABLE] = "unreadable", [OUTCOME_BAD_FLAG] = "bad-flag",
      [OUTCOME_TIMED_OUT] = "timed-out",   [OUTCOME_NO_GPU] = "no-gpu"};
  return names[outcome];
}
