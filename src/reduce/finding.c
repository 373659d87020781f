#include "reduce/finding.h"

#include "input/target_flags.h"
#include "reduce/choice.h"
#include "reduce/shortcuts.h"
#include "reduce/survey.h"
#include "reduce/verdict.h"
#include "support/clock.h"
#include "support/flags.h"
#include "support/triple.h"

#include <stdlib.h>
#include <string.h>

static const double default_hang_seconds = 3;
static const double least_reading_seconds = 20, reading_seconds_per_byte = 5e-6;
enum { BASE_MEMORY_LIMIT_MB = 4096, MEMORY_PER_INPUT_BYTE = 100, FIRST_WITH_OPAQUE_POINTERS = 15 };

// One search for a failure, over releases and commands.
struct hunt {
  const struct settings *settings;
  const char *path;
  enum finding_goal goal;
  const struct cancel *cancel;
  struct finding *finding;
  struct list outcomes;     // a line or more for each attempt that ran
  struct list breakages;    // why engines were passed over
  char *refusal, *breakage; // the first of each
  struct specimen other;    // the first failure that was not the one asked for
  bool ran, timed_out, lost_in_print, is_settled;
};

static void clear_attempt(struct finding *finding) {
  workspace_close(&finding->workspace);
  standby_free(finding->standby);
  finding->standby = NULL;
  command_free(&finding->command);
  list_free(&finding->notes);
  free(finding->program);
  free(finding->triple);
  finding->program = finding->triple = NULL;
}

static uint64_t usual_memory_limit_mb(const struct input *input) {
  return BASE_MEMORY_LIMIT_MB + (input->module.length * MEMORY_PER_INPUT_BYTE >> 20);
}

static void set_up_judge(const struct hunt *hunt, const struct attempt *attempt) {
  const struct settings *settings = hunt->settings;
  struct finding *finding = hunt->finding;
  clear_attempt(finding);
  command_copy(&finding->command, attempt->command);
  for (size_t i = 0; i < settings->extra_flags.count; i++)
    flags_set(&finding->command.flags, settings->extra_flags.items[i]);
  const char *triple = flags_get(&finding->command.flags, "mtriple");
  if (triple && triple_has_version(triple) && !attempt->command->binary &&
      attempt->engine->release < FIRST_RELEASE_WITH_GPU_TRIPLES)
    target_flags_set_gpu(&finding->command.flags, "", attempt->engine->release);
  finding->program = attempt->command->binary ? xstrdup(attempt->command->binary) : NULL;

  double timeout =
      oracle_asks_for_hang(settings->oracle) ? default_hang_seconds : settings->patience_seconds;
  finding->judge = (struct judge){
      .settings = settings,
      .engine = attempt->engine,
      .command = &finding->command,
      .program = finding->program,
      .scripts_read_bitcode = finding->input->is_bitcode,
      .timeout_seconds = settings->timeout_seconds > 0 ? settings->timeout_seconds : timeout,
      .memory_limit_mb = settings->memory_limit_mb ? settings->memory_limit_mb
                                                   : usual_memory_limit_mb(finding->input)};
}

static enum load_result load_input(const struct hunt *hunt, char **message) {
  struct finding *finding = hunt->finding;
  finding->workspace = (struct workspace){.engine = finding->judge.engine,
                                          .cancel = hunt->cancel,
                                          .configuration = judge_configuration(&finding->judge)};
  // Damaged bitcode can make LLVM's reader loop, or ask for any amount of memory.
  uint64_t usual_mb = usual_memory_limit_mb(finding->input),
           asked_mb = finding->judge.memory_limit_mb;
  struct request load = {.is = {.memory_limit_mb = asked_mb > usual_mb ? asked_mb : usual_mb,
                                .processor_limit_seconds =
                                    least_reading_seconds + (double)finding->input->module.length *
                                                                reading_seconds_per_byte},
                         .module = finding->input->module};
  return workspace_load(&finding->workspace, &load, message);
}

// A flag that LLVM's libraries lack may still be one of llc's own.
static enum load_result turn_to_real_tool(const struct hunt *hunt, char **message) {
  struct finding *finding = hunt->finding;
  const char *tool = command_tool(&finding->command);
  char *flag = *message;
  *message = NULL;
  finding->judge.program = finding->program = engine_tool(finding->judge.engine, tool);
  enum load_result result = LOAD_REFUSED;
  if (!finding->program) {
    *message = xformat("%s is unknown, or needs the real %s, which is not installed", flag, tool);
  } else if (!choice_program_knows(finding->program, flag, hunt->cancel)) {
    *message = xformat("unknown %s flag %s", tool, flag);
  } else {
    list_adopt(&finding->notes,
               xformat("%s needs the real %s, so each test runs %s", flag, tool, finding->program));
    workspace_close(&finding->workspace);
    result = load_input(hunt, message);
  }
  free(flag);
  return result;
}

static void record_refusal(struct hunt *hunt, const char *message, bool is_breakage) {
  // The engine calls the input "line", not knowing its name.
  const char *position = after_prefix(message, "line:"), *plain = after_prefix(message, "error: ");
  char **first = is_breakage ? &hunt->breakage : &hunt->refusal;
  if (is_breakage && !list_contains(&hunt->breakages, message))
    list_add(&hunt->breakages, message);
  char *full = position ? xformat("%s:%s", hunt->path, position)
                        : xformat("%s: %s", hunt->path, plain ? plain : message);
  list_adopt(&hunt->outcomes, xformat("LLVM %s: %.*s", hunt->finding->judge.engine->name,
                                      (int)strcspn(full, "\n"), full));
  bool lacks_opaque_pointers = hunt->finding->judge.engine->release < FIRST_WITH_OPAQUE_POINTERS &&
                               strstr(full, "expected type") && strstr(full, "ptr ");
  if (!*first)
    *first = xformat("%s%s", full,
                     lacks_opaque_pointers ? "`ptr` needs an engine for LLVM 15 or later" : "");
  free(full);
}

static bool open_attempt(struct hunt *hunt, const struct attempt *attempt) {
  struct finding *finding = hunt->finding;
  set_up_judge(hunt, attempt);
  // Where the release and the flags are certain, it loads while the engine does.
  if (hunt->goal == GOAL_REDUCE && choice_asked_llvm(hunt->settings) &&
      hunt->settings->has_command && hunt->settings->jobs > 1)
    finding->standby = verdict_start_standby(&finding->judge);
  double started = clock_seconds();
  char *message = NULL;
  enum load_result result = load_input(hunt, &message);
  if (result == LOAD_UNKNOWN_FLAG)
    result = turn_to_real_tool(hunt, &message);
  finding->startup_seconds += clock_seconds() - started;
  if (message)
    record_refusal(hunt, message, result == LOAD_BROKEN);
  free(message);
  if (result != LOAD_DONE)
    return false;
  finding->judge.triple = finding->triple = xstrdup(finding->workspace.triple);
  finding->input_facts = finding->workspace.facts;
  return true;
}

// A test that was killed from outside tells nothing, and is run again.
static void run_first_test(const struct hunt *hunt, bool reprints, struct test *test) {
  enum { TRIES = 3 };
  struct finding *finding = hunt->finding;
  struct judge judge = finding->judge;
  judge_take_shortcuts(&judge, true);
  struct long_compile watch;
  if (hunt->settings->long_compile.show) {
    long_compile_watch(&watch, &hunt->settings->long_compile);
    judge.watch = &watch;
  }
  struct trial reprint = {PASS_reprint, &(struct site_range){0, 1}, 1, VERDICT_UNKNOWN, NULL};
  for (int tries = 1;; tries++) {
    if (reprints)
      judge_start_edit(&judge, &finding->workspace, &reprint, true, test);
    else
      judge_start(&judge, &finding->workspace, test);
    if (hunt->goal == GOAL_REDUCE)
      workspace_warm_up(&finding->workspace);
    judge_finish(&judge, test, NULL, hunt->cancel);
    if (test->verdict != VERDICT_NOT_RUN || tries == TRIES || cancel_is_fired(hunt->cancel))
      break;
    test_free(test);
  }
  if (judge.watch)
    long_compile_end(judge.watch);
  finding->first_test_seconds = test->compile_seconds;
  finding->first_test_memory_kb = test->peak_memory_kb;
}

static void record_outcome(struct hunt *hunt, const struct test *test, const char *preface) {
  const struct finding *finding = hunt->finding;
  char *what = test_describe(&finding->judge, test), *line = command_line(&finding->command);
  char *who = finding->command.binary ? xstrdup(finding->command.binary)
                                      : xformat("LLVM %s", finding->judge.engine->name);
  if (!*preface && (test->verdict == VERDICT_INVALID || test->verdict == VERDICT_NOT_RUN)) {
    record_refusal(hunt, what, test->verdict == VERDICT_NOT_RUN);
  } else {
    hunt->ran = true;
    bool has_many = finding->input->commands.count > 1 && !hunt->settings->has_command;
    list_adopt(&hunt->outcomes, xformat("%s%s%s: %s%s", who, has_many ? ", " : "",
                                        has_many ? line : "", preface, what));
  }
  hunt->timed_out |= test->verdict == VERDICT_TIMED_OUT;
  if (test->specimen.has_failure && test->verdict != VERDICT_INVALID && !hunt->other.has_failure) {
    hunt->other.has_failure = true;
    failure_copy(&hunt->other.failure, &test->specimen.failure);
  }
  free(who);
  free(what);
  free(line);
}

static void adopt(struct finding *finding, struct test *test) {
  specimen_free(&finding->specimen);
  finding->specimen = test->specimen;
  test->specimen = (struct specimen){0};
  if (!finding->specimen.is_printed) {
    finding->specimen.facts = finding->input_facts;
    text_append(&finding->specimen.text, finding->input->module.data,
                finding->input->module.length);
  }
}

// A plain print forgets it. The reduction then finds out whether an engine can keep it.
static bool may_have_use_order(const struct input *input) {
  return input->is_bitcode || strstr(input->module.data, "uselistorder");
}

// Another binary must also fail on the engine's print of the input, or no edit could be judged.
static bool survives_round_trip(struct hunt *hunt) {
  struct test test;
  run_first_test(hunt, true, &test);
  bool survives = test.verdict == VERDICT_KEEPS && test.specimen.has_failure &&
                  failure_same(&test.specimen.failure, &hunt->finding->specimen.failure);
  if (survives) {
    adopt(hunt->finding, &test);
  } else if (test.verdict != VERDICT_INVALID && may_have_use_order(hunt->finding->input)) {
    survives = true;
  } else {
    char *preface = xformat("as LLVM %s prints the input: ", hunt->finding->judge.engine->name);
    record_outcome(hunt, &test, preface);
    hunt->lost_in_print = true;
    free(preface);
  }
  test_free(&test);
  return survives;
}

static bool try_attempt(struct hunt *hunt, struct attempt *attempt) {
  const struct settings *settings = hunt->settings;
  struct finding *finding = hunt->finding;
  if (!open_attempt(hunt, attempt))
    return false;
  // Scripts and patterns see modules only as LLVM prints them.
  bool reprints = settings->scripts.count || settings->output_regexes.count;
  struct test test;
  run_first_test(hunt, reprints, &test);
  if (test.script_refused && may_have_use_order(finding->input)) {
    test_free(&test);
    run_first_test(hunt, false, &test);
  }
  bool found = test.verdict == VERDICT_KEEPS;
  attempt->fails_otherwise = test.verdict == VERDICT_OTHER_FAILURE;
  // A binary of the user's says the same whichever engine reads the input.
  hunt->is_settled = !found && !reprints && finding->command.binary;
  if (found)
    adopt(finding, &test);
  else
    record_outcome(hunt, &test, "");
  test_free(&test);
  return found && (reprints || !finding->command.binary || hunt->goal == GOAL_CHECK ||
                   survives_round_trip(hunt));
}

static bool try_functions_alone(struct hunt *hunt, const struct attempt *attempt) {
  struct finding *finding = hunt->finding;
  if (!attempt->fails_otherwise || !open_attempt(hunt, attempt))
    return false;
  workspace_warm_up(&finding->workspace);
  struct specimens found = survey_functions(&finding->judge, &finding->workspace, true);
  bool any = found.count;
  if (any) {
    specimen_free(&finding->specimen);
    specimen_copy(&finding->specimen, &found.items[0]);
    list_add(&finding->notes,
             "the whole input fails in another way first; one function alone fails as asked");
  }
  specimens_free(&found);
  return any;
}

static void describe_success(struct hunt *hunt) {
  struct finding *finding = hunt->finding;
  const struct engine *engine = finding->judge.engine;
  const char *own_version = hunt->settings->program_version;
  finding->version = xstrdup(own_version ? own_version : engine->version);
  const char *flag = flags_get(&finding->command.flags, "mcpu"),
             *own = finding->workspace.function_gpu;
  finding->gpu = own && *own ? xstrdup(own) : flag ? xstrdup(flag) : triple_gpu(finding->triple);
  if (flag && !gpu_same(flag, finding->gpu))
    list_adopt(
        &finding->notes,
        xformat("the function attribute \"target-cpu\"=\"%s\" overrides -mcpu=%s", own, flag));
  list_add_all(&finding->notes, &hunt->breakages);
  if (engine_is_stale(engine))
    list_adopt(&finding->notes, xformat("the engine for LLVM %s is older than %s; build it again",
                                        engine->name, engine->library));
}

static enum finding_status describe_miss(struct hunt *hunt) {
  struct finding *finding = hunt->finding;
  specimen_free(&finding->specimen);
  specimen_copy(&finding->specimen, &hunt->other);
  if (cancel_is_fired(hunt->cancel)) {
    finding->message = xformat("%s: stopped before it was seen to fail", hunt->path);
    return FINDING_CANCELLED;
  }
  if (!hunt->ran) {
    struct list reasons = {0};
    list_add(&reasons, hunt->refusal    ? hunt->refusal
                       : hunt->breakage ? hunt->breakage
                                        : "no engine");
    // An engine that does not run may have been the one that could read the input.
    if (hunt->refusal)
      list_add_all(&reasons, &hunt->breakages);
    finding->message = list_join(&reasons, "\n");
    list_free(&reasons);
    return hunt->refusal ? FINDING_BAD_INPUT : FINDING_BROKEN;
  }
  char *outcomes = list_join(&hunt->outcomes, "\n");
  finding->message = hunt->lost_in_print
                         ? xformat("%s fails, but no engine can print it so that it still does; "
                                   "build an engine for that LLVM (LLVM_CONFIG)\n%s",
                                   hunt->path, outcomes)
                         : xformat("%s does not fail as asked\n%s", hunt->path, outcomes);
  free(outcomes);
  return hunt->timed_out && !hunt->settings->timeout_seconds ? FINDING_TIMED_OUT
                                                             : FINDING_NO_FAILURE;
}

enum finding_status finding_find(const struct settings *settings, const char *path,
                                 const struct input *input, enum finding_goal goal,
                                 const struct cancel *cancel, struct finding *finding) {
  *finding = (struct finding){.input = input};
  struct hunt hunt = {
      .settings = settings, .path = path, .goal = goal, .cancel = cancel, .finding = finding};
  struct attempts plan = choice_plan(settings, input);
  finding->origin = plan.origin;
  bool found = false;
  for (size_t i = 0; i < plan.count && !found && !hunt.is_settled && !cancel_is_fired(cancel); i++)
    found = try_attempt(&hunt, &plan.items[i]);
  for (size_t i = 0; i < plan.count && !found && goal == GOAL_REDUCE && !cancel_is_fired(cancel);
       i++)
    found = try_functions_alone(&hunt, &plan.items[i]);
  if (found && goal == GOAL_REDUCE && !finding->standby)
    finding->standby = verdict_start_standby(&finding->judge);
  if (found)
    describe_success(&hunt);
  enum finding_status status = found ? FINDING_FAILS : describe_miss(&hunt);
  free(plan.items);
  free(hunt.refusal);
  free(hunt.breakage);
  list_free(&hunt.outcomes);
  list_free(&hunt.breakages);
  specimen_free(&hunt.other);
  return status;
}

void finding_free(struct finding *finding) {
  clear_attempt(finding);
  specimen_free(&finding->specimen);
  free(finding->version);
  free(finding->gpu);
  free(finding->message);
}
