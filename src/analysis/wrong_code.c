#include "analysis/wrong_code.h"

#include "analysis/first_bad_pass.h"
#include "execute/survey.h"
#include "interest/cure_changes.h"
#include "interest/wrong_code.h"
#include "process/thread_pool.h"
#include "reduce/possible_cures.h"
#include "syntax/command_flags.h"

#include <string.h>

// One compilation of the module, and what its code does under the launch that was found.
struct compiled {
  struct compilation compilation;
  enum cure_outcome outcome;
  struct assembly *assembly;
};

struct examination {
  const struct baseline *baseline;
  const struct testcase *testcase;
  struct failure *failure;
  struct miscompilation *known;
  const struct cancel *cancel;
  struct test_setup setup;
  struct module *module;
  struct cure unchanged;
  struct cures cures;
  struct compiled own, *others; // There is one other compilation for each cure.
  // The guilty pass is NULL if it is not known, and "" if the code is wrong even without the passes
  // that llc can skip.
  char *guilty_pass;
};

// Judges a compilation under the user's own command, or under nearly that.
static enum cure_outcome judge_own(const struct examination *state,
                                   const struct compilation *compilation) {
  return cure_judge(&state->unchanged, &state->testcase->module, state->failure, compilation);
}

// Compiles the module with only so many of the passes that can be skipped.
static struct compilation compile_up_to(const struct examination *state, size_t passes) {
  FREED_BY(command_free) struct command command = command_copy(state->testcase->command);
  FREED char *flag = xformat("-opt-bisect-limit=%zu", passes);
  flags_set(&command.flags, flag);
  return toolchain_run_module(state->setup.toolchain, &command, &state->testcase->module,
                              &state->setup.run, state->cancel);
}

static enum code_state state_with_passes(void *context, size_t passes) {
  FREED_BY(compilation_free) struct compilation compilation = compile_up_to(context, passes);
  enum cure_outcome outcome = judge_own(context, &compilation);
  return outcome == CURE_COMPILES      ? CODE_GOOD
         : outcome == CURE_FAILS_ALIKE ? CODE_BAD
                                       : CODE_UNKNOWN;
}

// llc prints "BISECT: running pass (7) NAME on function (f)" for each pass that it could skip.
static void find_guilty_pass(struct examination *state) {
  enum { ALL_PASSES = 1 << 30 };
  FREED_BY(compilation_free) struct compilation whole = compile_up_to(state, ALL_PASSES);
  FREED_BY(list_free) struct list passes = {0};
  FOR_LINES(line, whole.result.diagnostics.data ? whole.result.diagnostics.data : "") {
    const char *number = after_prefix(line, "BISECT: running pass (");
    FREED char *name = number ? xstrndup(number + strspn(number, DIGITS ") "),
                                         strcspn(number + strspn(number, DIGITS ") "), "\n"))
                              : NULL;
    char *end = name ? strstr(name, " on ") : NULL;
    if (name)
      list_adopt(&passes, xstrndup(name, end ? (size_t)(end - name) : strlen(name)));
  }
  size_t needed;
  struct pass_sequence sequence = {passes.count, state_with_passes, state, .stays_bad = true};
  if (judge_own(state, &whole) != CURE_FAILS_ALIKE || !first_bad_pass(&sequence, &needed))
    return;
  state->guilty_pass = xstrdup(needed && passes.items ? passes.items[needed - 1] : "");
}

// The first task bisects, the second compiles as the user does, and each other task tries a cure.
static void run_task(void *context, size_t task) {
  struct examination *state = context;
  const struct text *module = &state->testcase->module;
  if (!task) {
    find_guilty_pass(state);
    return;
  }
  struct compiled *compiled = task == 1 ? &state->own : &state->others[task - 2];
  const struct cure *cure = task == 1 ? &state->unchanged : &state->cures.items[task - 2];
  compiled->compilation = cure_run(cure, module, &state->setup, state->cancel);
  compiled->outcome = cure_judge(cure, module, state->failure, &compiled->compilation);
  if (compiled->outcome == CURE_COMPILES || compiled->outcome == CURE_FAILS_ALIKE)
    compiled->assembly =
        assembly_read(compiled->compilation.result.output.data, cure->strips_target);
}

// Whether the code is wrong under this launch too, and the code of every cure is still right. A
// verdict that newly depends on an approximate instruction's last bit does not count.
static bool launch_holds(void *context, const struct launch *launch) {
  struct examination *state = context;
  FREED_BY(expectation_free)
  struct expectation expectation =
      expectation_of(state->module, launch, state->known->most_steps, NO_WORK_ITEM);
  FREED_BY(judgement_free) struct judgement own = judge_code(&expectation, state->own.assembly);
  bool holds =
      own.finding == WRONG && (!own.approximation || state->known->judgement.approximation);
  for (size_t i = 0; holds && i < state->cures.count; i++) {
    if (state->others[i].outcome != CURE_COMPILES)
      continue;
    FREED_BY(judgement_free)
    struct judgement other = judge_code(&expectation, state->others[i].assembly);
    holds = other.finding == RIGHT;
  }
  return holds && !cancel_is_fired(state->cancel);
}

// Describes the wrong word as the miscompilation's launch shows it.
static void describe(struct examination *state) {
  struct miscompilation *known = state->known;
  FREED_BY(expectation_free)
  struct expectation expectation =
      expectation_of(state->module, &known->launch, known->most_steps, NO_WORK_ITEM);
  judgement_free(&known->judgement);
  known->judgement = judge_code(&expectation, state->own.assembly);
  known->trace = judgement_trace(&known->judgement, &expectation, state->own.assembly);
  FREED_BY(expectation_free)
  struct expectation watched =
      expectation_of(state->module, &known->launch, known->most_steps, known->judgement.work_item);
  list_add_all(&known->loads, &watched.execution.trace);
  known->assembly = xstrdup(state->own.compilation.result.output.data);
  for (size_t i = 0; i < state->cures.count; i++)
    if (state->others[i].outcome == CURE_COMPILES)
      list_add(&known->witnesses, state->cures.items[i].name);
}

static void add_good_compiler(struct examination *state) {
  struct toolchain *good = state->baseline->compilers->good;
  FOR_ITEMS(cure, state->cures)
    good = cure->toolchain == good ? NULL : good;
  if (good)
    ARRAY_PUSH(state->cures, cure_with_release(&state->unchanged, good,
                                               xformat("the good LLVM %s", good->version)));
}

static void compiled_free(struct compiled *compiled) {
  if (compiled->assembly)
    assembly_free(&compiled->assembly);
  compilation_free(&compiled->compilation);
}

void wrong_code_examine(const struct baseline *baseline, const struct testcase *testcase,
                        struct failure *failure, bool keeps_launch, const struct cancel *cancel) {
  FREED_BY(module_free)
  struct module *module = module_read_under(testcase->module.data, testcase->command);
  struct examination state = {baseline,
                              testcase,
                              failure,
                              failure->miscompilation,
                              cancel,
                              baseline->tester.setup,
                              module,
                              cure_unchanged(baseline->toolchain, baseline_command(baseline)),
                              .cures = possible_cures(baseline, failure)};
  add_good_compiler(&state);
  state.setup.run.budget =
      baseline_budget(baseline, PURPOSE_PROBE, baseline->first_test_seconds, failure);
  state.others = xcalloc(state.cures.count + 1, sizeof *state.others);
  pool_for_each(baseline->jobs, 2 + state.cures.count, run_task, &state);
  if (state.own.outcome == CURE_FAILS_ALIKE && !cancel_is_fired(cancel)) {
    if (!keeps_launch)
      launch_simplify(module, &state.known->launch, state.known->judgement.work_item, launch_holds,
                      &state);
    describe(&state);
    state.known->needs_no_optional_pass = state.guilty_pass && !*state.guilty_pass;
    replace_string(&failure->message, xstrdup(state.known->judgement.sentence));
    replace_string(&failure->pass, xstrdup(state.guilty_pass ? state.guilty_pass : ""));
    failure_complete(failure);
  }
  for (size_t i = 0; i < state.cures.count; i++)
    compiled_free(&state.others[i]);
  compiled_free(&state.own);
  free(state.others);
  free(state.guilty_pass);
  cure_free(&state.unchanged);
  ARRAY_FREE(state.cures, cure_free);
}
