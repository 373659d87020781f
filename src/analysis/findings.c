#include "analysis/findings.h"

#include "analysis/guilty_pass.h"
#include "analysis/test_module.h"
#include "process/thread_pool.h"

// The analyses form two tasks that run in parallel. The crash excerpt needs one long run of the
// compiler. The other analyses run one after another, and each of them uses all workers.
enum analysis_task { TASK_EXCERPT, TASK_OTHER_ANALYSES, TASK_COUNT };

// Lists the later releases that compile the result as `fixed`. The first of them becomes the judge;
// if there is none, the last other release that compiles the result does.
static void find_good_releases(struct findings *findings) {
  FOR_ITEMS(trial, findings->explanation->trials) {
    if (trial->cure.kind != CURE_BY_RELEASE || trial->outcome != OUTCOME_COMPILES)
      continue;
    if (!findings->fixed.count)
      findings->judge = trial->cure.toolchain;
    if (trial->is_later_release)
      ARRAY_PUSH(findings->fixed, trial->cure.toolchain);
  }
}

// Shortens the command, unless a release with the fix needs one of the flags that the failure does
// not need.
static void find_shortest_command(struct findings *findings, const struct cancel *cancel) {
  struct shortest_command *shortest = &findings->shortest;
  const struct testcase *result = &findings->reduction->result;
  *shortest = shortest_command_start(findings->baseline, result, cancel);
  shortest_command_shorten(shortest);
  if (!probe_compiles_in_all(&shortest->probe, &findings->fixed, &shortest->command,
                             shortest->module)) {
    shortest_command_free(shortest);
    *shortest = shortest_command_start(findings->baseline, result, cancel);
  }
}

static void run_analysis_task(void *context, size_t task) {
  struct findings *findings = context;
  const struct shortest_command *shortest = &findings->shortest;
  if (task == TASK_EXCERPT) {
    findings->excerpt = crash_excerpt_take(shortest);
    return;
  }
  matrix_run(&shortest->probe, &shortest->command, shortest->module, &findings->matrix);
  findings->late = late_failure_find(shortest, findings->judge);
  findings->variants = variants_find(shortest);
}

// Makes the modules of the lit tests. Reduced MIR gets no test if a release with the fix fails on
// it, as one that has renamed its pass does.
static void make_test_modules(struct findings *findings) {
  const struct shortest_command *shortest = &findings->shortest;
  const struct reproducer *late = &findings->late.reduced;
  findings->test_module = test_module_make(&shortest->probe, &shortest->command, shortest->module,
                                           &findings->variants, &findings->fixed);
  struct releases judges = findings->fixed.count
                               ? findings->fixed
                               : (struct releases){&findings->judge, findings->judge != NULL};
  if (late->text && probe_compiles_in_all(&shortest->probe, &judges, &late->command, late->text))
    findings->late_test_module = test_module_make(&shortest->probe, &late->command, late->text,
                                                  &(struct variants){0}, &judges);
}

// Takes the given explanation, or makes one. An anonymous report is explained under the shortest
// command, because the cures repeat the flags, and a needless flag may hold a name of the user's.
static void explain(struct findings *findings, const struct explanation *given, bool is_anonymous,
                    const struct cancel *cancel) {
  findings->explanation = given;
  if (given && !is_anonymous)
    return;
  const struct reduction *reduction = findings->reduction;
  FREED_BY(shortest_command_free)
  struct shortest_command failing =
      shortest_command_start(findings->baseline, &reduction->result, cancel);
  if (is_anonymous)
    command_minimize(&failing.probe, &failing.command, failing.module);
  findings->own_explanation = explanation_find(&failing, &reduction->input_function, EXPLAIN_ALL);
  findings->explanation = &findings->own_explanation;
}

struct findings *findings_gather(const struct baseline *baseline, const struct reduction *reduction,
                                 const struct explanation *explanation, bool is_anonymous,
                                 const struct cancel *cancel) {
  matrix_prepare(baseline->compilers->toolchains);
  struct findings *findings = xcalloc(1, sizeof *findings);
  *findings = (struct findings){
      baseline, reduction, .result = printed_result_make(baseline, &reduction->result, cancel)};
  explain(findings, explanation, is_anonymous, cancel);
  find_good_releases(findings);
  find_shortest_command(findings, cancel);
  struct shortest_command *shortest = &findings->shortest;
  guilty_pass_isolate(shortest);
  pool_for_each(baseline->jobs, TASK_COUNT, run_analysis_task, findings);
  make_test_modules(findings);
  // With a `first_complaint`, the shortest command shows an earlier failure than the result's own.
  findings->shortest_serves_result =
      !shortest->first_complaint &&
      probe_holds(&shortest->probe, &shortest->command, findings->result.module);
  // probe_holds() also asks the compiler of --good.
  findings->good_compiles_shortest =
      baseline->compilers->good &&
      probe_holds(&shortest->probe, &shortest->command, shortest->module);
  if (!is_anonymous && !cancel_is_fired(cancel))
    findings->original =
        printed_module(baseline, &(struct testcase){.module = baseline->input->module}, cancel);
  return findings;
}

void findings_free(struct findings **findings) {
  struct findings *all = *findings;
  printed_result_free(&all->result);
  free(all->original);
  free(all->test_module);
  free(all->late_test_module);
  free(all->fixed.items);
  explanation_free(&all->own_explanation);
  late_failure_free(&all->late);
  crash_excerpt_free(&all->excerpt);
  variants_free(&all->variants);
  matrix_free(&all->matrix);
  shortest_command_free(&all->shortest);
  free(all);
}
