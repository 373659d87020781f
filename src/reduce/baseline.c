#include "reduce/baseline.h"

#include "compiler/disassemble.h"
#include "compiler/shortcuts.h"
#include "diagnostics/shown_failure.h"
#include "domain/plain_ir/layout.h"
#include "domain/plain_ir_domain.h"
#include "reduce/attempts.h"
#include "reduce/first_test_doubts.h"
#include "reduce/side_test.h"
#include "support/clock.h"
#include "syntax/command_flags.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"
#include "toolchain/tool_info.h"

#include <stdlib.h>
#include <string.h>

static const double default_hang_seconds = 3;
static const double least_reading_seconds = 20, reading_seconds_per_byte = 5e-6;
enum { BASE_MEMORY_LIMIT_MB = 4096, MEMORY_PER_INPUT_BYTE = 100 };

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
};

static void clear_attempt(struct baseline *baseline) {
  session_close(&baseline->session);
  standby_free(baseline->standby);
  baseline->standby = NULL;
  warm_tool_free(baseline->warm);
  baseline->warm = NULL;
  command_free(&baseline->command);
  list_free(&baseline->notes);
  baseline->is_plain_text = false;
}

static uint64_t usual_memory_limit_mb(const struct input *input) {
  return BASE_MEMORY_LIMIT_MB + (input->module.length * MEMORY_PER_INPUT_BYTE >> 20);
}

static void set_up_command(struct baseline *baseline, const struct attempt *attempt) {
  const struct list *extra = &baseline->settings->extra_flags;
  struct command *command = &baseline->command;
  *command = command_copy(attempt->command);
  for (size_t i = 0; i < extra->count; i++)
    flags_set(&command->flags, extra->items[i]);
  const struct command *users = &baseline->settings->command;
  if (users->binary && !command->binary) // --llvm has named a prefix, and the input the tool
    command->binary = binary_beside(users->binary, command);
  const char *triple = flags_get(&command->flags, "mtriple");
  if (triple && triple_has_version(triple) && attempt->engine && !command->binary &&
      attempt->engine->release < FIRST_RELEASE_WITH_GPU_TRIPLES)
    target_flags_set_gpu(&command->flags, "", attempt->engine->release);
}

static struct compiler compiler_for(const struct baseline *baseline,
                                    const struct attempt *attempt) {
  const char *binary = baseline->command.binary;
  struct compiler compiler = attempt->only_edits
                                 ? compiler_of_binary(binary, baseline->settings->program_version)
                                 : compiler_in_engine(attempt->engine);
  compiler.binary = binary;
  return compiler;
}

static void set_up_tester(struct baseline *baseline, const struct attempt *attempt) {
  const struct settings *settings = baseline->settings;
  const struct command *command = &baseline->command;
  double timeout =
      oracle_asks_for_hang(settings->oracle) ? default_hang_seconds : settings->patience_seconds;
  struct compile_options options = {
      .limits = {.timeout_seconds =
                     settings->timeout_seconds > 0 ? settings->timeout_seconds : timeout,
                 .memory_mb = settings->memory_limit_mb ? settings->memory_limit_mb
                                                        : usual_memory_limit_mb(baseline->input)},
      .output = settings_have(settings, TRAIT_READS_OUTPUT) ? OUTPUT_READ : OUTPUT_DROPPED,
      .backtrace =
          settings_shortcuts(settings).stops_at_error ? BACKTRACE_UNUSED : BACKTRACE_PLAIN};
  baseline->tester = (struct tester){
      &settings->interests,
      {compiler_for(baseline, attempt), options, .is_same = failure_same,
       .bitcode_writer =
           baseline->input->is_bitcode && attempt->engine ? &baseline->session.setup : NULL}};
  bool compiles = settings_have(settings, TRAIT_COMPILES);
  baseline->session.setup = (struct engine_setup){
      attempt->engine,
      {compiles ? command->tool : TOOL_NONE, .only_edits = !compiles || attempt->only_edits},
      &command->flags};
}

static void start_standby(struct baseline *baseline) {
  const struct test_setup *setup = &baseline->tester.setup;
  struct compiler real = compiler_prefer_binary(&setup->compiler, &baseline->command);
  if (!baseline->standby && (setup->compiler.kind->is_engine || baseline->warm) &&
      settings_have(baseline->settings, TRAIT_WANTS_FAILURE))
    baseline->standby = standby_start(&real, &baseline->command, &setup->options);
}

static bool load_input(const struct finder *finder, struct problem *problem) {
  struct baseline *baseline = finder->baseline;
  const struct text *module = &baseline->input->module;
  struct session fresh = {baseline->session.setup, .cancel = finder->cancel};
  session_close(&baseline->session);
  baseline->session = fresh;
  // Damaged bitcode can make LLVM's reader loop, or ask for any amount of memory.
  uint64_t usual_mb = usual_memory_limit_mb(baseline->input),
           asked_mb = baseline->settings->memory_limit_mb;
  struct limits limits = {.processor_seconds = least_reading_seconds +
                                               (double)module->length * reading_seconds_per_byte,
                          .memory_mb = asked_mb > usual_mb ? asked_mb : usual_mb};
  return session_load(&baseline->session, &(struct session_module){*module, .load.limits = limits},
                      problem);
}

// A flag that LLVM's libraries lack may still be one of llc's own.
static bool turn_to_real_tool(const struct finder *finder, struct problem *problem) {
  struct baseline *baseline = finder->baseline;
  struct compiler *compiler = &baseline->tester.setup.compiler;
  const char *tool = command_tool(&baseline->command), *flag = problem->text;
  FREED char *program = compiler_program(compiler, &baseline->command);
  bool knows = program && tool_info_knows_flag(program, flag, finder->cancel);
  if (knows)
    list_adopt(&baseline->notes,
               xformat("%s needs the real %s, so each test runs %s", flag, tool, program));
  else if (program)
    FAIL_WITH(problem, PROBLEM_BAD_FLAG, "unknown %s flag %s", tool, flag);
  else
    FAIL_WITH(problem, PROBLEM_BAD_FLAG,
              "%s is unknown, or needs the real %s, which is not installed", flag, tool);
  *compiler = compiler_prefer_binary(compiler, &baseline->command);
  baseline->session.setup.configure.only_edits = true;
  return knows && load_input(finder, problem);
}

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

// The session holds what is known of the module, though it has no engine yet. For `check`, bitcode
// stays as it is, and llc must find its triple.
static bool read_as_plain_text(const struct finder *finder, struct problem *problem) {
  struct baseline *baseline = finder->baseline;
  const struct input *input = baseline->input;
  baseline->session.cancel = finder->cancel;
  if (input->is_bitcode && finder->goal == GOAL_CHECK)
    return true;
  if (input->is_bitcode && !baseline->disassembly.length &&
      !disassemble(&baseline->command, &input->module, finder->cancel, &baseline->disassembly,
                   problem))
    return false;
  const char *text = input->is_bitcode ? baseline->disassembly.data : input->module.data;
  baseline->is_plain_text = true;
  baseline->session.facts = plain_ir_facts(text);
  baseline->session.details = plain_ir_details(text, &baseline->command);
  return true;
}

// It borrows the module.
static struct testcase input_testcase(const struct baseline *baseline) {
  return (struct testcase){baseline->is_plain_text && baseline->input->is_bitcode
                               ? baseline->disassembly
                               : baseline->input->module,
                           .is_plain_text = baseline->is_plain_text, .command = &baseline->command,
                           .facts = baseline->input_facts};
}

static bool check_included_files(struct baseline *baseline, struct problem *problem) {
  const struct text *module = &baseline->input->module;
  const char *assembly = module_detail(&baseline->session.details, DETAIL_INCLUDING_ASSEMBLY);
  return assembly_check_included_files(
      assembly, module->length, &baseline->tester.setup.options.limits, &baseline->notes, problem);
}

static bool open_attempt(struct finder *finder, const struct attempt *attempt) {
  const struct settings *settings = finder->settings;
  struct baseline *baseline = finder->baseline;
  // `check` takes a binary's own word.
  if (finder->goal == GOAL_CHECK && settings->command.binary && !attempt->only_edits)
    return false;
  clear_attempt(baseline);
  set_up_command(baseline, attempt);
  set_up_tester(baseline, attempt);

  // Where the release and the flags are certain, it loads while the engine does.
  if (finder->goal == GOAL_REDUCE && (attempts_asked_llvm(settings) || settings->own_engine) &&
      settings->has_command && settings->jobs > 1)
    start_standby(baseline);
  double started = clock_seconds();
  FREED_BY(problem_free) struct problem problem = {0};
  bool is_loaded =
      (attempt->engine ? load_input(finder, &problem) : read_as_plain_text(finder, &problem)) ||
      (problem.kind == PROBLEM_UNKNOWN_FLAG && turn_to_real_tool(finder, &problem));
  is_loaded = is_loaded && check_included_files(baseline, &problem);
  baseline->startup_seconds += clock_seconds() - started;
  if (is_loaded) {
    const char *triple = module_detail(&baseline->session.details, DETAIL_TRIPLE);
    baseline->command.triple = baseline->session.details.length ? xstrdup(triple) : NULL;
    baseline->input_facts = baseline->session.facts;
  } else if (!cancel_is_fired(finder->cancel)) {
    record_problem(finder, &problem);
  }
  return is_loaded;
}

enum input_form { AS_GIVEN, AS_PRINTED };

static struct candidate candidate_of_input(struct baseline *baseline, enum input_form form) {
  if (!baseline->session.setup.engine)
    return candidate_of_module(&baseline->command, baseline->disassembly.length
                                                       ? &baseline->disassembly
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
  if (finder->goal == GOAL_REDUCE && tester.setup.compiler.kind->is_engine)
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
  baseline->first_test_memory_kb = test->compilation.peak_memory_kb;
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
                        : xformat("LLVM %s", baseline->session.setup.engine->name);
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
  struct testcase *testcase = &baseline->testcase, input = input_testcase(baseline);
  testcase_take(testcase, &test->candidate.testcase);
  if (testcase->is_printed)
    return;
  testcase->facts = input.facts;
  testcase->is_plain_text = input.is_plain_text;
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

static bool try_attempt(struct finder *finder, struct attempt *attempt) {
  const struct settings *settings = finder->settings;
  struct baseline *baseline = finder->baseline;
  if (!open_attempt(finder, attempt))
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
                         tester.setup.compiler.kind->is_engine && test.compilation.has_failure &&
                         session_await_warm(&baseline->session);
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
  attempt->fails_otherwise = test.verdict == VERDICT_OTHER_FAILURE && !shown;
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

struct domain *baseline_domain(struct baseline *baseline, const struct edit_policy *policy) {
  if (baseline->is_plain_text && !baseline->editors.count)
    baseline->editors = attempts_editors(baseline->settings);
  return baseline->is_plain_text
             ? domain_with_handover(&baseline->session, &baseline->editors, policy)
             : domain_of_ir(&baseline->session, policy);
}

struct testcases baseline_split(struct baseline *baseline, enum split_goal goal, char **error) {
  static const struct edit_policy no_policy;
  FREED_BY(domain_free) struct domain *domain = baseline_domain(baseline, &no_policy);
  struct testcase input = input_testcase(baseline);
  if (!domain->set_current(domain, &input, error))
    return (struct testcases){0};
  return split_functions(baseline->settings, &baseline->tester, domain, baseline->session.cancel,
                         goal);
}

bool baseline_print_input(struct baseline *baseline, struct testcase *printed) {
  *printed = input_testcase(baseline);
  printed->is_printed = true;
  printed->module =
      baseline->is_plain_text ? layout_module(printed->module.data) : (struct text){0};
  return baseline->is_plain_text ||
         session_write(&baseline->session, FORMAT_TEXT, &printed->module);
}

static bool try_functions_alone(struct finder *finder, const struct attempt *attempt) {
  struct baseline *baseline = finder->baseline;
  if (!attempt->fails_otherwise || !open_attempt(finder, attempt))
    return false;
  if (!attempt->only_edits)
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

// A GPU that nobody has chosen, and an intrinsic that the release does not know.
static void note_assumptions(struct baseline *baseline) {
  const char *triple = baseline->command.triple,
             *unknown = module_detail(&baseline->session.details, DETAIL_UNKNOWN_INTRINSICS);
  if (!settings_have(baseline->settings, TRAIT_COMPILES) || !triple)
    return;
  const char *named = baseline->input->release;
  if (named && !attempts_asked_llvm(baseline->settings) && !baseline->command.binary &&
      strtol(named, NULL, 10) != strtol(baseline->version, NULL, 10) &&
      !engines_find(baseline->settings->engines, named))
    list_adopt(
        &baseline->notes,
        xformat("the input names LLVM %s, which was not found; LLVM %s may fail for another reason",
                named, baseline->version));
  if (*module_detail(&baseline->session.details, DETAIL_UNOPTIMIZED) &&
      baseline->command.tool == TOOL_LLC && !baseline->input->build.toolchain)
    list_add(&baseline->notes, "the module has not been through clang's optimizer, as with "
                               "-save-temps, so llc may meet another bug in it than the build did; "
                               "give the build's command in its place: amdgpu-reduce -- COMMAND");
  if (!*baseline->gpu && !triple_has_version(triple))
    list_adopt(&baseline->notes,
               xformat("no GPU is named, so LLVM assumes %s, which may fail where yours does not; "
                       "name yours with -mcpu=",
                       triple_is_r600(triple) ? "r600" : "a generic one of the oldest kind"));
  if (*unknown && baseline->tester.setup.compiler.engine)
    list_adopt(&baseline->notes, xformat("LLVM %s does not know %s, and compiles a plain call",
                                         baseline->version, unknown));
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
  note_assumptions(baseline);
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
            : xformat("%s does not fail as asked\n%s", finder->path, outcomes);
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
    start_standby(baseline);
  if (found)
    describe_success(&finder);
  enum baseline_status status = found ? BASELINE_FAILS : describe_miss(&finder);
  free(finder.refusal);

  list_free(&finder.outcomes);
  list_free(&finder.engine_errors);
  testcase_free(&finder.other);
  return status;
}

static char *glance_key(const struct baseline *baseline, const struct failure *failure) {
  const struct engine *engine = baseline->tester.setup.compiler.engine;
  if (!engine || failure->weak || !failure_is_known_by_message(failure->kind))
    return NULL;
  FREED char *flags = list_join(&baseline->command.flags, "\n");
  return xformat("%s %s %d %s", failure->id, engine->name, baseline->command.tool, flags);
}

char *baseline_glance_key(const struct baseline *baseline) {
  return glance_key(baseline, &baseline->testcase.failure);
}

struct glance baseline_glance(const struct settings *settings, const struct input *input,
                              const struct cancel *cancel) {
  const double patience_seconds = 1;
  FREED_ITEMS struct attempts plan = attempts_plan(settings, input);
  if (!plan.count || plan.items->only_edits || input->build.shown ||
      input->module.length > SMALL_MODULE_BYTES || !settings_shortcuts(settings).stops_at_error)
    return (struct glance){0};
  FREED_BY(baseline_free) struct baseline baseline = {.settings = settings, .input = input};
  set_up_command(&baseline, plan.items);
  set_up_tester(&baseline, plan.items);
  struct compile_options *options = &baseline.tester.setup.options;
  options->shortcuts =
      (struct shortcuts){.stops_at_error = true, .reuses_children = true, .skips_stack_dump = true};
  options->limits.processor_seconds = patience_seconds;
  options->limits.timeout_seconds = 5 * patience_seconds;
  FREED_BY(test_free)
  struct test test = test_of(candidate_of_module(&baseline.command, &input->module));
  tester_run(&baseline.tester, &test, NULL, cancel);
  return (struct glance){
      test.verdict == VERDICT_KEEPS ? glance_key(&baseline, &test.compilation.failure) : NULL,
      test.compilation.instructions};
}

struct command baseline_command(const struct baseline *baseline) {
  return command_standalone(&baseline->command, baseline->tester.setup.options.output);
}

void baseline_free(struct baseline *baseline) {
  clear_attempt(baseline);
  testcase_free(&baseline->testcase);

  text_free(&baseline->disassembly);
  free(baseline->editors.items);
  free(baseline->gpu);
  free(baseline->message);
}
