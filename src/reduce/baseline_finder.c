#include "reduce/baseline_finder.h"

#include "diagnostics/shown_failure.h"
#include "domain/mir_read_back.h"
#include "reduce/assumptions.h"
#include "reduce/baseline_setup.h"
#include "reduce/first_test_doubts.h"
#include "reduce/side_test.h"
#include "syntax/command_flags.h"
#include "syntax/triple.h"

#include <string.h>

// The attempts so far, and what they came to.
struct finder {
  const struct settings *settings;
  const char *path;
  enum baseline_goal goal;
  const struct cancel *cancel;
  struct baseline *baseline;
  struct attempts plan;
  struct list outcomes;      // a line or more for each attempt that ran
  struct list engine_errors; // why engines did not run
  char *refusal;             // the first of the input or the flags
  struct testcase other;     // the first failure that was not the one asked for
  bool ran, timed_out, is_settled;
  bool has_read; // the last attempt has
};

static void record_problem(struct finder *finder, const struct problem *problem) {
  const struct engine *engine = finder->baseline->session.setup.engine;
  FREED char *full = problem_describe(problem, finder->path);
  if (engine)
    list_adopt(&finder->outcomes,
               xformat("LLVM %s: %.*s", engine->name, (int)strcspn(full, "\n"), full));
  if (problem_is_ours(problem))
    list_adopt_once(&finder->engine_errors, xstrdup(problem->text));
  else if (!finder->refusal ||
           (!engine && problem->kind == PROBLEM_SYNTAX)) // the binary's word is last
    replace_string(&finder->refusal,
                   xformat("%s%s", full,
                           engine && problem_is_opaque_pointers(problem, engine->release)
                               ? "`ptr` needs LLVM 15 or later"
                               : ""));
}

static bool open_attempt(struct finder *finder, const struct attempt *attempt) {
  const struct settings *settings = finder->settings;
  // `check` takes a binary's own word.
  if (finder->goal == GOAL_CHECK && settings->command.binary && !attempt->only_edits)
    return false;
  baseline_set_up(finder->baseline, attempt);
  // Where the release and the flags are certain, it loads while the engine does.
  if (finder->goal == GOAL_REDUCE && (attempts_asked_llvm(settings) || settings->own_engine) &&
      settings->has_command && settings->jobs > 1)
    baseline_start_standby(finder->baseline);
  FREED_BY(problem_free) struct problem problem = {0};
  bool is_read = baseline_read_input(finder->baseline, finder->goal, finder->cancel, &problem);
  if (!is_read && !cancel_is_fired(finder->cancel))
    record_problem(finder, &problem);
  return is_read;
}

enum input_form { AS_GIVEN, AS_PRINTED };

static struct candidate candidate_of_input(struct baseline *baseline, enum input_form form) {
  if (!baseline->session.setup.engine)
    return candidate_of_module(&baseline->command, baseline->stand_in.length
                                                       ? &baseline->stand_in
                                                       : &baseline->input->module);
  return form == AS_PRINTED
             ? candidate_of_site(&baseline->command, &baseline->session, PASS_reprint, 0)
             : candidate_of_session(&baseline->command, &baseline->session);
}

static struct tester first_tester(const struct baseline *baseline) {
  struct tester tester = baseline->tester;
  tester.setup.options.shortcuts = settings_shortcuts(baseline->settings);
  return tester;
}

// A test that was killed from outside tells nothing, and is run again.
static void run_first_test(const struct finder *finder, enum input_form form, struct test *test) {
  enum { TRIES = 3 };
  struct baseline *baseline = finder->baseline;
  struct tester tester = first_tester(baseline);
  struct long_compile watch;
  long_compile_watch(&watch, finder->settings->long_compile, &tester.setup.options);
  if (finder->goal == GOAL_REDUCE && !baseline->session.setup.configure.only_edits &&
      tester.setup.compiler.kind->is_engine)
    session_warm_up(&baseline->session);
  for (int tries = 1;; tries++) {
    *test = test_of(candidate_of_input(baseline, form));
    tester_run(&tester, test, NULL, finder->cancel);
    if (test->verdict != VERDICT_NOT_RUN || tries == TRIES || cancel_is_fired(finder->cancel))
      break;
    test_free(test);
  }
  long_compile_end(&watch);
  baseline->first_test_seconds = test->compile_seconds;
  baseline->first_test_memory_kb = test->compilation.result.peak_memory_kb;
}

static void record_outcome(struct finder *finder, const struct test *test) {
  const struct baseline *baseline = finder->baseline;
  FREED char *what = test_describe(&baseline->tester, test),
             *line = command_line(&baseline->command);
  const char *unknown = module_detail(&baseline->session.details, DETAIL_UNKNOWN_INTRINSICS);
  if (test->verdict == VERDICT_COMPILES && *unknown && baseline->tester.setup.compiler.engine &&
      settings_have(finder->settings, TRAIT_WANTS_FAILURE))
    replace_string(&what, xformat("does not know %s, and compiles a plain call", unknown));
  FREED char *who = baseline->command.binary
                        ? xstrdup(baseline->command.binary)
                        : xformat("LLVM %s", baseline->tester.setup.compiler.engine->name);
  if (test->compilation.problem.kind) {
    record_problem(finder, &test->compilation.problem);
  } else {
    finder->ran = true;
    bool has_many = baseline->input->commands.count > 1 && !finder->settings->has_command;
    list_adopt_once(&finder->outcomes,
                    xformat("%s%s%s: %s", who, has_many ? ", " : "", has_many ? line : "", what));
  }
  finder->timed_out |= test->verdict == VERDICT_TIMED_OUT;
  if (test->compilation.has_failure && !finder->other.has_failure) {
    finder->other.has_failure = true;
    finder->other.failure = failure_copy(&test->compilation.failure);
  }
}

static void adopt(struct baseline *baseline, struct test *test) {
  struct testcase *testcase = &baseline->testcase, input = baseline_input(baseline);
  testcase_take(testcase, &test->candidate.testcase);
  if (testcase->is_printed)
    return;
  testcase->facts = input.facts;
  testcase->is_edited_as_text = input.is_edited_as_text;
  text_append(&testcase->module, input.module.data, input.module.length);
}

// A plain print forgets it. The reduction then finds out whether an engine can keep it.
static bool may_have_use_order(const struct input *input) {
  return input->is_bitcode || strstr(input->module.data, "uselistorder");
}

// What a reduction will rest on must show the failure too: the engine's print of the input, and a
// fork server of the real tool. One test tries both.
static enum input_form edited_form(const struct baseline *baseline) {
  return baseline->session.setup.engine && baseline->command.binary ? AS_PRINTED : AS_GIVEN;
}

static void start_second_test(const struct finder *finder, struct side_test *second) {
  struct baseline *baseline = finder->baseline;
  struct tester tester = first_tester(baseline);
  if (!baseline->settings->forbids_shortcuts) {
    baseline->warm = warm_tool_start(
        &(struct warm_request){&tester.setup.compiler, &baseline->command, &tester.setup.options,
                               baseline->settings->engines->folder});
    tester.setup.compiler = warm_tool_compiler(baseline->warm);
  }
  side_test_start(second, &tester, candidate_of_input(baseline, edited_form(baseline)),
                  finder->cancel);
}

static bool repeats_first_test(const struct baseline *baseline, const struct test *test) {
  return test->verdict == VERDICT_KEEPS &&
         test->compilation.has_failure == baseline->testcase.has_failure &&
         (!test->compilation.has_failure ||
          failure_same(&test->compilation.failure, &baseline->testcase.failure));
}

// False if no edit of this engine's could be tested. A fork server that disagrees is only given up.
static bool passes_second_test(const struct finder *finder, struct side_test *second) {
  struct baseline *baseline = finder->baseline;
  if (!second->is_running)
    start_second_test(finder, second);
  struct test *test = side_test_await(second);
  bool has_served = warm_tool_has_served(baseline->warm),
       repeats = repeats_first_test(baseline, test);
  if (!has_served || !repeats) {
    warm_tool_free(baseline->warm);
    baseline->warm = NULL;
  }
  if (edited_form(baseline) == AS_GIVEN)
    return true;
  if (has_served && !repeats && test->verdict != VERDICT_INVALID) {
    test_free(test);
    run_first_test(finder, AS_PRINTED, test);
    repeats = repeats_first_test(baseline, test);
  }
  if (repeats)
    adopt(baseline, test);
  return repeats || baseline->testcase.is_printed ||
         (test->verdict != VERDICT_INVALID && may_have_use_order(baseline->input));
}

// llc cannot read all MIR that it prints.
static void mend_mir(const struct finder *finder, struct test *test, struct side_test *second) {

  struct baseline *baseline = finder->baseline;
  struct problem *problem = &test->compilation.problem;
  for (int mends = 0; mends < MAX_MIR_MENDS && problem->kind == PROBLEM_SYNTAX; mends++) {
    const char *change;
    FREED char *mended =
        mir_mend_print(baseline_input(baseline).module.data, problem->text, &change);
    if (!mended)
      break;
    side_test_free(second);
    *second = (struct side_test){0};
    warm_tool_free(baseline->warm);
    baseline->warm = NULL;
    test_free(test);
    text_free(&baseline->stand_in);
    text_add(&baseline->stand_in, mended);
    list_adopt_once(&baseline->notes,
                    xformat("llc cannot read this MIR as it stands, so %s", change));
    run_first_test(finder, AS_GIVEN, test);
  }
  if (problem->kind == PROBLEM_SYNTAX &&
      baseline->stand_in.length) // its place is not in the user's file
    problem_set(problem, PROBLEM_UNREADABLE,
                xstrdup(problem->text + strspn(problem->text, "0123456789: ")));
}

static bool try_attempt(struct finder *finder, struct attempt *attempt) {
  const struct settings *settings = finder->settings;
  struct baseline *baseline = finder->baseline;
  if (attempt->is_second_choice && finder->has_read)
    return false;
  finder->has_read = open_attempt(finder, attempt);
  if (!finder->has_read)
    return false;
  // Scripts and patterns see modules only as LLVM prints them.
  bool reprints = settings_have(settings, TRAIT_READS_MODULE);
  bool needs_second_test = finder->goal == GOAL_REDUCE &&
                           !baseline->tester.setup.compiler.kind->is_engine &&
                           settings_have(settings, TRAIT_COMPILES);
  FREED_BY(side_test_free) struct side_test second = {0};
  if (needs_second_test && settings->jobs > 1 && !reprints)
    start_second_test(finder, &second);
  struct test test;
  run_first_test(finder, reprints ? AS_PRINTED : AS_GIVEN, &test);
  if (baseline->input->is_mir)
    mend_mir(finder, &test, &second);
  if (test.verdict == VERDICT_COMPILES && test.rejected_by->traits & TRAIT_RUNS_PROGRAMS &&
      may_have_use_order(baseline->input)) {
    test_free(&test);
    run_first_test(finder, AS_GIVEN, &test);
  }
  struct tester tester = first_tester(baseline);
  if (finder->goal == GOAL_CHECK && !reprints)
    test_ask_real_tool(&tester, &baseline->command, &baseline->input->module, &test,
                       finder->cancel);
  bool flags_are_taken = baseline->command.tool == TOOL_LLC &&
                         tester.setup.compiler.kind->is_engine && !attempt->compiling &&
                         test.compilation.has_failure && session_await_warm(&baseline->session);
  if (test.compilation.has_failure && !flags_are_taken &&
      failure_refuses_flags(&tester, &baseline->command, &test.compilation.failure,
                            finder->cancel)) {
    FAIL_WITH(&test.compilation.problem, PROBLEM_BAD_FLAG,
              "LLVM refuses these flags, whatever the module: %s",
              test.compilation.failure.message);
    test.compilation.has_failure = false;
    test.verdict = VERDICT_INVALID;
  }
  const char *shown = settings->asks_for_failure ? NULL : baseline->input->build.shown;
  if (test.verdict == VERDICT_KEEPS && test.compilation.has_failure && shown &&
      !failure_was_shown(&test.compilation.failure, shown))
    test.verdict = VERDICT_OTHER_FAILURE;
  bool found = test.verdict == VERDICT_KEEPS;
  attempt->fails_otherwise = test.verdict == VERDICT_OTHER_FAILURE && !shown &&
                             settings_have(settings, TRAIT_WANTS_FAILURE);
  // A binary of the user's says the same whichever engine reads the input.
  bool is_last_command = attempt + 1 == finder->plan.items + finder->plan.count ||
                         attempt[1].engine != attempt->engine || !attempt[1].only_edits;
  finder->is_settled = !found && !reprints && attempt->only_edits && is_last_command;
  if (found)
    adopt(baseline, &test);
  else
    record_outcome(finder, &test);
  test_free(&test);
  return found && (!needs_second_test || passes_second_test(finder, &second));
}

static bool try_functions_alone(struct finder *finder, const struct attempt *attempt) {
  struct baseline *baseline = finder->baseline;
  if (!attempt->fails_otherwise || !open_attempt(finder, attempt))
    return false;
  if (!attempt->only_edits && !attempt->compiling && !baseline->input->is_mir)
    session_warm_up(&baseline->session);
  FREED char *error = NULL;
  struct testcases found = baseline_split(baseline, FIRST_FAILURE, &error);
  bool any = found.count;
  if (any) {
    testcase_take(&baseline->testcase, &found.items[0]);
    list_add(&baseline->notes,
             "the whole input fails in another way first; one function alone fails as asked");
  }
  testcases_free(&found);
  return any;
}

static void describe_success(struct finder *finder) {
  struct baseline *baseline = finder->baseline;
  const struct engine *engine = baseline->session.setup.engine;
  baseline->version = baseline->tester.setup.compiler.version;
  const char *flag = flags_get(&baseline->command.flags, "mcpu"),
             *own = module_detail(&baseline->session.details, DETAIL_GPU);
  baseline->gpu = *own   ? xstrdup(own)
                  : flag ? xstrdup(flag)
                         : triple_gpu(baseline->command.triple ? baseline->command.triple : "");
  if (flag && !gpu_same(flag, baseline->gpu))
    list_adopt(
        &baseline->notes,
        xformat("the function attribute \"target-cpu\"=\"%s\" overrides -mcpu=%s", own, flag));
  baseline_note_assumptions(baseline);
  if (engine)
    list_add_all(&baseline->notes, &finder->engine_errors);
  if (engine && engine_is_stale(engine))
    list_adopt(&baseline->notes, xformat("the engine for LLVM %s is older than %s; build it again",
                                         engine->name, engine->installation.library));
}

static enum baseline_status describe_miss(struct finder *finder) {
  struct baseline *baseline = finder->baseline;
  testcase_take(&baseline->testcase, &finder->other);
  list_add_all(finder->ran ? &finder->outcomes : &finder->engine_errors,
               &finder->settings->engines->passed_over);
  if (cancel_is_fired(finder->cancel)) {
    baseline->message = xformat("%s: stopped before it was seen to fail", finder->path);
    return BASELINE_CANCELLED;
  }
  if (!finder->ran) {
    // An engine that does not run may have been the one that could read the input.
    FREED char *errors = list_join(&finder->engine_errors, "\n");
    baseline->message = finder->refusal
                            ? xformat("%s%s%s", finder->refusal, *errors ? "\n" : "", errors)
                            : xformat("%s: %s", finder->path,
                                      *errors ? finder->engine_errors.items[0]
                                              : "no LLVM was found; install one, or name yours "
                                                "with --llvm PREFIX or after --");
    return finder->refusal ? BASELINE_BAD_INPUT : BASELINE_BROKEN;
  }
  FREED char *outcomes = list_join(&finder->outcomes, "\n");
  FREED char *shown =
      baseline->input->build.shown ? shown_summary(baseline->input->build.shown) : NULL;
  baseline->message =
      shown ? xformat("%s: the build's failure%s%s%s could not be reproduced from its module\n%s",
                      finder->path, *shown ? " (" : "", shown, *shown ? ")" : "", outcomes)
            : xformat("%s %s as asked\n%s", finder->path,
                      settings_have(finder->settings, TRAIT_MEASURES) ? "is not worse"
                                                                      : "does not fail",
                      outcomes);
  return finder->timed_out && !finder->settings->timeout_seconds ? BASELINE_TIMED_OUT
                                                                 : BASELINE_NO_FAILURE;
}

enum baseline_status baseline_find(const struct settings *settings, const char *path,
                                   const struct input *input, enum baseline_goal goal,
                                   const struct cancel *cancel, struct baseline *baseline) {
  *baseline = (struct baseline){.settings = settings, .input = input};
  struct finder finder = {
      .settings = settings, .path = path, .goal = goal, .cancel = cancel, .baseline = baseline};
  FREED_ITEMS struct attempts plan = finder.plan = attempts_plan(settings, input);
  baseline->origin = plan.origin;
  bool found = false;
  for (size_t i = 0; i < plan.count && !found && !finder.is_settled && !cancel_is_fired(cancel);
       i++)
    found = try_attempt(&finder, &plan.items[i]);
  for (size_t i = 0; i < plan.count && !found && goal == GOAL_REDUCE && !cancel_is_fired(cancel);
       i++)
    found = try_functions_alone(&finder, &plan.items[i]);
  if (found && goal == GOAL_REDUCE)
    baseline_start_standby(baseline);
  if (found)
    describe_success(&finder);
  enum baseline_status status = found ? BASELINE_FAILS : describe_miss(&finder);
  free(finder.refusal);

  list_free(&finder.outcomes);
  list_free(&finder.engine_errors);
  testcase_free(&finder.other);
  return status;
}
