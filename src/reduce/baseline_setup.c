#include "reduce/baseline_setup.h"

#include "compiler/disassemble.h"
#include "domain/mir_domain.h"
#include "domain/plain_ir_domain.h"
#include "reduce/first_test_doubts.h"
#include "support/clock.h"
#include "syntax/command_flags.h"
#include "syntax/releases.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"
#include "toolchain/tool_info.h"

#include <string.h>

static const double default_hang_seconds = 3;
static const double least_reading_seconds = 20, reading_seconds_per_byte = 5e-6;
enum { BASE_MEMORY_LIMIT_MB = 4096, MEMORY_PER_INPUT_BYTE = 100 };

static uint64_t usual_memory_limit_mb(const struct input *input) {
  return BASE_MEMORY_LIMIT_MB + (input->module.length * MEMORY_PER_INPUT_BYTE >> 20);
}

static void set_up_command(struct baseline *baseline, const struct attempt *attempt) {
  const struct list *extra = &baseline->settings->extra_flags;
  struct command *command = &baseline->command;
  *command = command_copy(attempt->command);
  for (size_t i = 0; i < extra->count; i++)
    flags_set(&command->flags, extra->items[i]);
  // Without a program, -passes= has been taken for opt's.
  bool names_program = attempt->command != &baseline->settings->command ||
                       attempt->command->is_bare || command->binary || command->release;
  if (baseline->input->is_mir && (command->tool == TOOL_LLC || !names_program)) {
    command->tool = TOOL_LLC_ON_MIR;
    flags_remove(&command->flags, "x");
  }
  if (settings_have(baseline->settings, TRAIT_MEASURES) &&
      settings_have(baseline->settings, TRAIT_READS_OUTPUT))
    flags_remove(&command->flags, "filetype"); // the numbers are in the assembly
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
  struct compiler compiler = attempt_compiler(attempt, baseline->settings, binary);
  compiler.binary = binary;
  return baseline->input->is_mir ? compiler_prefer_binary(&compiler, &baseline->command) : compiler;
}

// A script must not see invalid MIR. A compile has checked most of that, so it comes first.
static const struct interests *interests_for(struct baseline *baseline) {
  const struct interests *asked = &baseline->settings->interests;
  struct interests *all = &baseline->mir_interests;
  if (!baseline->input->is_mir)
    return asked;
  if (baseline->valid_mir)
    return all;
  baseline->valid_mir = interest_in_valid_mir(asked->traits);
  FOR_ITEMS(interest, asked->all)
    if ((*interest)->traits & TRAIT_COMPILES)
      interests_add(all, *interest);
  interests_add(all, baseline->valid_mir);
  FOR_ITEMS(interest, asked->all)
    if (!((*interest)->traits & TRAIT_COMPILES))
      interests_add(all, *interest);
  return all;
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
      interests_for(baseline),
      {compiler_for(baseline, attempt), options, .is_same = failure_same,
       .bitcode_writer =
           baseline->input->is_bitcode && attempt->engine ? &baseline->session.setup : NULL}};
  bool compiles = settings_have(settings, TRAIT_COMPILES);
  baseline->session.setup =
      (struct engine_setup){baseline->input->is_mir ? NULL : attempt->engine,
                            {compiles ? command->tool : TOOL_NONE,
                             .only_edits = !compiles || attempt->only_edits || attempt->compiling},
                            &command->flags};
}

void baseline_start_standby(struct baseline *baseline) {
  const struct test_setup *setup = &baseline->tester.setup;
  struct compiler real = compiler_prefer_binary(&setup->compiler, &baseline->command);
  if (!baseline->standby && (setup->compiler.kind->is_engine || baseline->warm) &&
      settings_have(baseline->settings, TRAIT_WANTS_FAILURE))
    baseline->standby = standby_start(&real, &baseline->command, &setup->options);
}

static bool load_input(struct baseline *baseline, const struct cancel *cancel,
                       struct problem *problem) {
  const struct text *module = &baseline->input->module;
  struct session fresh = {baseline->session.setup, .cancel = cancel};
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
static bool turn_to_real_tool(struct baseline *baseline, const struct cancel *cancel,
                              struct problem *problem) {
  struct compiler *compiler = &baseline->tester.setup.compiler;
  const char *tool = command_tool(&baseline->command), *flag = problem->text;
  FREED char *program = compiler_program(compiler, &baseline->command);
  bool knows = program && tool_info_knows_flag(program, flag, cancel);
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
  return knows && load_input(baseline, cancel, problem);
}

// The session holds what is known of the module, though it has no engine yet. For `check`, bitcode
// stays as it is, and llc must find its triple.
static bool read_as_plain_text(struct baseline *baseline, enum baseline_goal goal,
                               const struct cancel *cancel, struct problem *problem) {
  const struct input *input = baseline->input;
  baseline->session.cancel = cancel;
  if (input->is_bitcode && goal == GOAL_CHECK)
    return true;
  if (input->is_bitcode && !baseline->stand_in.length &&
      !disassemble(&baseline->command, &input->module, cancel, &baseline->stand_in, problem))
    return false;
  const char *text = input->is_bitcode ? baseline->stand_in.data : input->module.data;
  baseline->is_edited_as_text = true;
  baseline->session.facts = plain_ir_facts(text);
  baseline->session.details = plain_ir_details(text, &baseline->command);
  return true;
}

// Without a pass to start at, llc would select instructions into functions that have them.
static bool read_as_mir(struct baseline *baseline, const struct cancel *cancel,
                        struct problem *problem) {
  static const char *const starts[] = {"-run-pass=*", "-start-before=*", "-start-after=*",
                                       "-passes=*"};
  const struct command *command = &baseline->command;
  bool has_start = !settings_have(baseline->settings, TRAIT_COMPILES);
  FOR_ITEMS(flag, command->flags)
    has_start |= MATCHES_ANY(starts, *flag);
  if (command->tool != TOOL_LLC_ON_MIR || (command->binary && program_is_clang(command->binary)))
    return FAIL_WITH(problem, PROBLEM_BAD_FLAG, "holds MIR, which only llc reads");
  if (settings_have(baseline->settings, TRAIT_NEEDS_IR))
    return FAIL_WITH(problem, PROBLEM_BAD_FLAG, "holds MIR; --worse and --keep-abi need IR");
  if (!has_start)
    return FAIL_WITH(
        problem, PROBLEM_BAD_FLAG,
        "holds MIR; name the passes to run after --, with -run-pass= or -start-before=");
  baseline->session.cancel = cancel;
  baseline->is_edited_as_text = true;
  baseline->session.facts = mir_facts(baseline->input->module.data);
  baseline->session.details = mir_details(baseline->input->module.data, command);
  return true;
}

static bool check_included_files(struct baseline *baseline, struct problem *problem) {
  const struct text *module = &baseline->input->module;
  const char *assembly = module_detail(&baseline->session.details, DETAIL_INCLUDING_ASSEMBLY);
  return assembly_check_included_files(
      assembly, module->length, &baseline->tester.setup.options.limits, &baseline->notes, problem);
}

void baseline_set_up(struct baseline *baseline, const struct attempt *attempt) {
  baseline_clear_attempt(baseline);
  set_up_command(baseline, attempt);
  set_up_tester(baseline, attempt);
}

bool baseline_read_input(struct baseline *baseline, enum baseline_goal goal,
                         const struct cancel *cancel, struct problem *problem) {
  double started = clock_seconds();
  bool is_read = baseline->input->is_mir ? read_as_mir(baseline, cancel, problem)
                 : baseline->session.setup.engine
                     ? load_input(baseline, cancel, problem)
                     : read_as_plain_text(baseline, goal, cancel, problem);
  if (!is_read && problem->kind == PROBLEM_UNKNOWN_FLAG)
    is_read = turn_to_real_tool(baseline, cancel, problem);
  is_read = is_read && check_included_files(baseline, problem);
  baseline->startup_seconds += clock_seconds() - started;
  if (is_read && baseline->session.details.length)
    baseline->command.triple = xstrdup(module_detail(&baseline->session.details, DETAIL_TRIPLE));
  if (is_read)
    baseline->input_facts = baseline->session.facts;
  return is_read;
}
