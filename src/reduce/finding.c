#include "reduce/finding.h"

#include "pool/program.h"
#include "reduce/survey.h"
#include "reduce/verdict.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/flags.h"

#include <stdlib.h>
#include <string.h>

static const double default_hang_seconds = 3;
enum { BASE_MEMORY_LIMIT_MB = 4096, MEMORY_PER_INPUT_BYTE = 100, HELP_SECONDS = 20 };

// One search for a failure, over releases and commands.
struct hunt {
  const struct settings *settings;
  const char *path;
  enum finding_goal goal;
  const struct cancel *cancel;
  struct finding *finding;
  char *program_version;
  struct list outcomes;     // a line or more for each attempt that ran
  char *refusal, *breakage; // the first of each
  struct specimen other;    // the first failure that was not the one asked for
  bool ran, timed_out, lost_in_print, is_settled;
};

struct attempt {
  struct engine *engine;
  const struct command *command;
  bool fails_otherwise;
};

bool finding_check_llvm(const struct engines *engines, const char *name, char **error) {
  struct list names = {0};
  bool found = false;
  for (size_t i = 0; i < engines->count; i++) {
    found |= engine_matches(&engines->items[i], name);
    list_add(&names, engines->items[i].name);
  }
  char *known = list_join(&names, ", ");
  found = found || FAIL(error, "no engine for LLVM %s; this build has %s", name, known);
  free(known);
  list_free(&names);
  return found;
}

static const char *asked_llvm(const struct settings *settings) {
  return settings->llvm ? settings->llvm : settings->command.release;
}

void finding_prepare(const struct settings *settings) {
  for (size_t i = 0; asked_llvm(settings) && i < settings->engines->count; i++) {
    if (engine_matches(&settings->engines->items[i], asked_llvm(settings))) {
      engine_wake(&settings->engines->items[i]);
      return;
    }
  }
}

static char *ask_program(const char *program, const char *option, const struct cancel *cancel) {
  struct ending ending;
  program_run(&(struct program){.arguments = (char *[]){(char *)program, (char *)option, NULL},
                                .wants_output = true,
                                .timeout_seconds = HELP_SECONDS,
                                .cancel = cancel ? &cancel->is_fired : NULL},
              &ending);
  char *output = text_take(&ending.output);
  ending_free(&ending);
  return output;
}

static char *version_of(const char *program, const struct cancel *cancel) {
  char *banner = ask_program(program, "--version", cancel);
  const char *found = strstr(banner, "LLVM version ");
  const char *number = found ? found + strlen("LLVM version ") : "";
  char *version = *number ? xstrndup(number, strspn(number, "0123456789.git")) : xstrdup("unknown");
  free(banner);
  return version;
}

// Lower is sooner. Another binary reads IR of its own release or an older one, rarely a newer one.
static int rank_of(const struct hunt *hunt, const struct engine *engine, const char *named) {
  int release = hunt->program_version ? (int)strtol(hunt->program_version, NULL, 10) : 0;
  if (release)
    return engine->release > release;
  return !named || !engine_matches(engine, named);
}

static size_t plan_attempts(const struct hunt *hunt, struct attempt **attempts) {
  static const struct command no_flags;
  const struct settings *settings = hunt->settings;
  const struct input *input = hunt->finding->input;
  bool is_own = !settings->has_command && input->commands.count;
  const struct command *commands = is_own                  ? input->commands.items
                                   : settings->has_command ? &settings->command
                                                           : &no_flags;
  hunt->finding->origin = is_own                  ? input->commands_origin
                          : settings->has_command ? "the command line"
                                                  : NULL;
  const char *named = input->release ? input->release : commands->release;
  ARRAY(struct attempt) plan = {0};
  for (int rank = 0; rank <= 1; rank++) {
    for (size_t i = 0; i < settings->engines->count; i++) {
      struct engine *engine = &settings->engines->items[i];
      if (rank_of(hunt, engine, named) != rank ||
          (asked_llvm(settings) && !engine_matches(engine, asked_llvm(settings))))
        continue;
      for (size_t c = 0; c < (is_own ? input->commands.count : 1); c++)
        ARRAY_PUSH(plan, (struct attempt){engine, &commands[c], false});
    }
  }
  *attempts = plan.items;
  return plan.count;
}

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

static void set_up_judge(const struct hunt *hunt, const struct attempt *attempt) {
  const struct settings *settings = hunt->settings;
  struct finding *finding = hunt->finding;
  clear_attempt(finding);
  command_copy(&finding->command, attempt->command);
  for (size_t i = 0; i < settings->extra_flags.count; i++)
    flags_set(&finding->command.flags, settings->extra_flags.items[i]);
  finding->program = attempt->command->binary ? xstrdup(attempt->command->binary) : NULL;
  uint64_t memory_mb =
      BASE_MEMORY_LIMIT_MB + (finding->input->module.length * MEMORY_PER_INPUT_BYTE >> 20);
  double timeout =
      oracle_asks_for_hang(settings->oracle) ? default_hang_seconds : settings->patience_seconds;
  finding->judge = (struct judge){
      .settings = settings,
      .engine = attempt->engine,
      .command = &finding->command,
      .program = finding->program,
      .scripts_read_bitcode = finding->input->is_bitcode,
      .timeout_seconds = settings->timeout_seconds > 0 ? settings->timeout_seconds : timeout,
      .memory_limit_mb = settings->memory_limit_mb ? settings->memory_limit_mb : memory_mb};
}

static enum load_result load_input(const struct hunt *hunt, char **message) {
  struct finding *finding = hunt->finding;
  finding->workspace = (struct workspace){.engine = finding->judge.engine,
                                          .cancel = hunt->cancel,
                                          .configuration = judge_configuration(&finding->judge)};
  return workspace_load(&finding->workspace, &(struct request){.module = finding->input->module},
                        message);
}

// A flag that LLVM's libraries lack may still be one of llc's own.
static enum load_result turn_to_real_tool(const struct hunt *hunt, char **message) {
  struct finding *finding = hunt->finding;
  const char *tool = command_tool(&finding->command);
  char *flag = *message, *name = flag_name(flag);
  *message = NULL;
  finding->judge.program = finding->program = engine_tool(finding->judge.engine, tool);
  char *help =
      finding->program ? ask_program(finding->program, "--help-list-hidden", hunt->cancel) : NULL;
  enum load_result result = LOAD_REFUSED;
  if (help && flags_help_lists(help, name)) {
    list_adopt(&finding->notes,
               xformat("%s needs the real %s, so each test runs %s", flag, tool, finding->program));
    workspace_close(&finding->workspace);
    result = load_input(hunt, message);
  } else if (help) {
    *message = xformat("unknown %s flag %s", tool, flag);
  } else {
    *message = xformat("%s is unknown, or needs the real %s, which is not installed", flag, tool);
  }
  free(help);
  free(name);
  free(flag);
  return result;
}

static void record_refusal(struct hunt *hunt, const char *message, bool is_breakage) {
  // The engine calls the input "line", not knowing its name.
  const char *position = after_prefix(message, "line:"), *plain = after_prefix(message, "error: ");
  char **first = is_breakage ? &hunt->breakage : &hunt->refusal;
  char *full = position ? xformat("%s:%s", hunt->path, position)
                        : xformat("%s: %s", hunt->path, plain ? plain : message);
  list_adopt(&hunt->outcomes, xformat("LLVM %s: %.*s", hunt->finding->judge.engine->name,
                                      (int)strcspn(full, "\n"), full));
  if (!*first)
    *first = full;
  else
    free(full);
}

static bool open_attempt(struct hunt *hunt, const struct attempt *attempt) {
  struct finding *finding = hunt->finding;
  set_up_judge(hunt, attempt);
  // Where the release and the flags are certain, it loads while the engine does.
  if (hunt->goal == GOAL_REDUCE && asked_llvm(hunt->settings) && hunt->settings->has_command &&
      hunt->settings->jobs > 1)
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
  finding->version = xstrdup(hunt->program_version ? hunt->program_version : engine->version);
  const char *flag = flags_get(&finding->command.flags, "mcpu"),
             *own = finding->workspace.function_gpu;
  finding->gpu = xstrdup(own && *own ? own : flag ? flag : "");
  if (flag && strcmp(flag, finding->gpu) != 0)
    list_adopt(
        &finding->notes,
        xformat("the function attribute \"target-cpu\"=\"%s\" overrides -mcpu=%s", own, flag));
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
    finding->message = xstrdup(hunt->refusal    ? hunt->refusal
                               : hunt->breakage ? hunt->breakage
                                                : "no engine");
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
  if (settings->command.binary)
    hunt.program_version = version_of(settings->command.binary, cancel);
  struct attempt *attempts;
  size_t count = plan_attempts(&hunt, &attempts);
  bool found = false;
  for (size_t i = 0; i < count && !found && !hunt.is_settled && !cancel_is_fired(cancel); i++)
    found = try_attempt(&hunt, &attempts[i]);
  for (size_t i = 0; i < count && !found && goal == GOAL_REDUCE && !cancel_is_fired(cancel); i++)
    found = try_functions_alone(&hunt, &attempts[i]);
  if (found && goal == GOAL_REDUCE && !finding->standby)
    finding->standby = verdict_start_standby(&finding->judge);
  if (found)
    describe_success(&hunt);
  enum finding_status status = found ? FINDING_FAILS : describe_miss(&hunt);
  free(attempts);
  free(hunt.program_version);
  free(hunt.refusal);
  free(hunt.breakage);
  list_free(&hunt.outcomes);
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
