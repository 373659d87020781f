// Implements the interest of --wrong-code: the module compiles, and a kernel's machine code leaves
// other values in memory than its IR does. The input is surveyed for a launch that shows this, and
// every candidate is then judged on that launch. A launch is a grid with its arguments, and the
// reference is the interpreter that runs the IR on it.
#include "interest/wrong_code.h"

#include "execute/survey.h"
#include "protocol/guards.h"
#include "syntax/command_flags.h"

#include <string.h>

struct wrong_code_interest {
  struct interest base;
  struct wrong_code_options asked;
};

struct module *module_read_under(const char *text, const struct command *command) {
  static const struct {
    const char *name;
    unsigned flags;
  } lax[] = {{"enable-unsafe-fp-math", FAST},
             {"enable-no-nans-fp-math", NNAN},
             {"enable-no-infs-fp-math", NINF},
             {"enable-no-signed-zeros-fp-math", NSZ},
             {"enable-approx-func-fp-math", AFN}};
  const char *contraction = flags_get(&command->flags, "fp-contract");
  unsigned flags = contraction && strcmp(contraction, "fast") == 0 ? CONTRACT : 0;
  for (size_t i = 0; i < COUNT_OF(lax); i++)
    flags |= flags_enabled(&command->flags, lax[i].name) ? lax[i].flags : 0;
  FOR_ITEMS(flag, command->flags)
    flags |= starts_with(*flag, "-denormal-fp-math") && !ends_with(*flag, "=ieee") ? FLUSHES : 0;
  return module_read(text, flags);
}

static struct assembly *assembly_of(const struct compilation *compilation,
                                    bool is_target_stripped) {
  const char *text = compilation->result.output.data;
  return assembly_read(text ? text : "", is_target_stripped);
}

struct judgement wrong_code_judge(const struct miscompilation *known, const char *module,
                                  const struct command *command,
                                  const struct compilation *compilation, bool is_target_stripped) {
  FREED_BY(module_free) struct module *read = module_read_under(module, command);
  FREED_BY(expectation_free)
  struct expectation expectation =
      expectation_of(read, &known->launch, known->most_steps, NO_WORK_ITEM);
  FREED_BY(assembly_free) struct assembly *assembly = assembly_of(compilation, is_target_stripped);
  return judge_code(&expectation, assembly);
}

// Gives the test its failure, and takes the judgement.
static void record_failure(struct test *test, const struct expectation *expectation,
                           struct judgement *judgement) {
  struct miscompilation *found = xcalloc(1, sizeof *found);
  *found = (struct miscompilation){launch_copy(expectation->launch), *judgement,
                                   .most_steps = expectation_step_limit(expectation)};
  *judgement = (struct judgement){0};
  replace_string(&found->launch.kernel, name_of_token(expectation->kernel->name));
  // The signature is weak, so that triage tells bugs apart by what is left of their inputs.
  test->compilation.failure = (struct failure){FAILURE_WRONG_CODE,
                                               .guards = GUARD_OPERATIONS,
                                               .signature = xstrdup("wrong code"),
                                               .message = xstrdup(found->judgement.sentence),
                                               .function = xstrdup(found->launch.kernel),
                                               .miscompilation = found};
  failure_complete(&test->compilation.failure);
  test->compilation.has_failure = true;
}

static bool compiles(const struct test_setup *setup, struct test *test,
                     const struct cancel *cancel) {
  struct run_request run = setup->run;
  run.expects_success = run.expected || setup->start;
  run.expected = NULL;
  test->compilation = toolchain_run(setup->toolchain, &test->candidate, &run, cancel);
  return !test->compilation.problem.kind && !test->compilation.has_failure;
}

// Takes ownership of `objection`.
static enum verdict reject(struct test *test, enum verdict verdict, char *objection) {
  replace_string(&test->objection, objection);
  return verdict;
}

// The reference runs first, as it is cheaper than the compile and rejects many candidates. A
// candidate must not rest on weaker evidence than the input does.
static enum verdict check_candidate(const struct miscompilation *known, struct module *module,
                                    const struct test_setup *setup, struct test *test,
                                    const struct cancel *cancel) {
  FREED_BY(expectation_free)
  struct expectation expectation =
      expectation_of(module, &known->launch, known->most_steps, NO_WORK_ITEM);
  if (expectation.execution.ending != ENDED)
    return reject(test, VERDICT_OTHER_FAILURE,
                  xformat("cannot be judged: %s", expectation.execution.why));
  if (!compiles(setup, test, cancel))
    return test->compilation.failure.kind == FAILURE_HANG ? VERDICT_TIMED_OUT
                                                          : VERDICT_OTHER_FAILURE;
  FREED_BY(assembly_free)
  struct assembly *assembly = assembly_of(&test->compilation, /*is_target_stripped=*/false);
  FREED_BY(judgement_free) struct judgement judgement = judge_code(&expectation, assembly);
  if (judgement.finding == UNJUDGED)
    return reject(test, VERDICT_OTHER_FAILURE, xformat("cannot be judged: %s", judgement.sentence));
  if (judgement.finding == RIGHT)
    return reject(test, VERDICT_COMPILES, xstrdup("the code is right on the launch"));
  if (judgement.approximation && !known->judgement.approximation)
    return reject(test, VERDICT_OTHER_FAILURE,
                  xformat("the code is wrong only by the last bit of %s", judgement.approximation));
  record_failure(test, &expectation, &judgement);
  return VERDICT_INTERESTING;
}

// Reads the launch that the input carries in its header. `launch->kernel` stays NULL if it has
// none.
static bool read_carried_launch(const struct text *input, struct launch *launch,
                                struct problem *problem) {
  FOR_LINES(line, input && input->data ? input->data : "") {
    const char *start = after_prefix(line + strspn(line, " \t"), "; " LAUNCH_COMMENT);
    if (!start || *start != '{')
      continue;
    FREED char *error = NULL;
    return launch_from_text(start, strcspn(start, "\n"), launch, &error) ||
           FAIL_WITH(problem, PROBLEM_BAD_FLAG,
                     "the LAUNCH line of its header is not valid; mend or delete that line: %s",
                     error);
  }
  return true;
}

static bool is_cancelled(const void *cancel) {
  return cancel_is_fired(cancel);
}

static char *describe_right_code(const struct survey *survey) {
  FREED char *caveat =
      survey->judgement.approximation
          ? xformat("; that depends on the last bit of %s, which the hardware may round otherwise",
                    survey->judgement.approximation)
          : xstrdup("");
  return xformat("the code of %zu kernel%s is right on %zu launch%s%s", survey->judged_kernels,
                 survey->judged_kernels == 1 ? "" : "s", survey->judged_launches,
                 survey->judged_launches == 1 ? "" : "es", caveat);
}

static enum verdict check_input(const struct launch *given, struct module *module,
                                const struct test_setup *setup, struct test *test,
                                const struct cancel *cancel) {
  FREED_BY(launch_free) struct launch carried = {0};
  if (!given && !read_carried_launch(setup->input, &carried, &test->compilation.problem))
    return VERDICT_INVALID;
  if (!compiles(setup, test, cancel))
    return VERDICT_UNJUDGED;
  FREED_BY(assembly_free)
  struct assembly *assembly = assembly_of(&test->compilation, /*is_target_stripped=*/false);
  given = carried.kernel ? &carried : given;
  FREED_BY(survey_free)
  struct survey survey = given ? survey_launch(module, assembly, given)
                               : survey_kernels(module, assembly, is_cancelled, cancel);
  if (cancel_is_fired(cancel))
    return VERDICT_NOT_RUN;
  FREED char *right = describe_right_code(&survey);
  if (survey.judgement.finding == RIGHT)
    return reject(test, VERDICT_COMPILES, xstrdup(right));
  if (survey.judgement.finding == UNJUDGED)
    return reject(test, VERDICT_UNJUDGED,
                  xformat("%s%s%s", survey.judgement.sentence, survey.judged_kernels ? "\n" : "",
                          survey.judged_kernels ? right : ""));
  FREED_BY(expectation_free)
  struct expectation expectation =
      expectation_of(module, &survey.launch, STEPS_IF_GIVEN, NO_WORK_ITEM);
  record_failure(test, &expectation, &survey.judgement);
  return VERDICT_INTERESTING;
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  const struct failure *known = setup->run.expected ? setup->run.expected
                                : setup->start      ? &setup->start->failure
                                                    : NULL;
  FREED_BY(module_free)
  struct module *module =
      module_read_under(test->candidate.module->data, test->candidate.testcase.command);
  return known && known->miscompilation
             ? check_candidate(known->miscompilation, module, setup, test, cancel)
             : check_input(((const struct wrong_code_interest *)interest)->asked.given, module,
                           setup, test, cancel);
}

static char *explain(const struct interest *interest, const struct test *test) {
  (void)interest;
  return test->objection
             ? xstrdup(test->objection)
             : xformat("fails, so there is no code to judge\n%s",
                       test->compilation.has_failure ? test->compilation.failure.message : "");
}

static void add_options(const struct interest *interest, const struct testcase *start,
                        bool is_anonymous, struct list *words) {
  (void)interest, (void)start, (void)is_anonymous;
  list_add(words, "--wrong-code");
}

// The same launch must still run the kernel.
static unsigned guards(const struct interest *interest, const struct testcase *start) {
  (void)start;
  return GUARDS_OF_LAUNCH |
         (((const struct wrong_code_interest *)interest)->asked.keeps_names ? GUARD_KERNEL_NAMES
                                                                            : 0);
}

struct interest *interest_in_wrong_code(struct wrong_code_options asked) {
  struct wrong_code_interest *own = xcalloc(1, sizeof *own);
  unsigned traits = TRAIT_COMPILES | TRAIT_READS_OUTPUT | TRAIT_READS_ASSEMBLY |
                    TRAIT_READS_MODULE | TRAIT_GUARDS_KERNELS | TRAIT_WANTS_EVERY_MODULE |
                    (asked.holds_cures ? TRAIT_HOLDS_CURES : 0);
  *own = (struct wrong_code_interest){
      {traits, check, explain, guards, .miss = "shows no wrong code", .add_options = add_options},
      asked};
  return &own->base;
}
