#include "analysis/explanation.h"

#include "analysis/deciding_features.h"
#include "diagnostics/program_errors.h"
#include "format/formats.h"
#include "interest/cure_changes.h"

// The input's function is compiled once for each cure, which would take too long beyond this size.
enum { MAX_INPUT_INSTRUCTIONS = 5000 };

// Returns the input's failing function, if it is small enough and fails alone under the command.
static const char *usable_input(const struct shortest_command *failing,
                                const struct testcase *input) {
  const char *module = input->module.data;
  return module && input->facts.instructions <= MAX_INPUT_INSTRUCTIONS &&
                 probe_run(&failing->probe, &failing->command, module, NULL) == OUTCOME_SAME
             ? module
             : NULL;
}

// Whether the real tool sometimes compiles the module under the failing command. Only a crash
// without a message is repeated, as it may depend on what happens to lie in memory.
static bool comes_and_goes(const struct shortest_command *failing) {
  enum { REPEATS = 6 };
  enum failure_kind kind = failing->probe.failure->kind;
  struct probe real = probe_in_real_tools(&failing->probe);
  for (int i = 0; i < REPEATS && failure_is_by_signal(kind); i++) {
    enum outcome outcome = probe_run(&real, &failing->command, failing->module, NULL);
    if (outcome == OUTCOME_COMPILES || outcome == OUTCOME_NO_CODE)
      return true;
  }
  return false;
}

// Runs the trials that can change the cause, or all of them. Whatever else compiles the module, the
// compiler is at fault if the later releases alone say so.
static void find_blame(struct explanation *explanation, const struct cure_subject *subject) {
  const struct shortest_command *failing = subject->failing;
  const struct failure *failure = failing->probe.failure;
  FREED_BY(list_free)
  struct list operations = format_of(&failing->command)->operations(failing->module, "");
  enum target_code target_code = target_code_in(failing->module, &operations);
  struct cure_trials *trials = &explanation->trials;
  bool wants_all = explanation->depth == EXPLAIN_ALL;
  if (!wants_all) {
    cure_trials_add_releases(trials, subject, /*only_later=*/true);
    cure_trials_run(trials, subject);
    explanation->blame = blame_find(failure, target_code, trials);
    if (explanation->blame.cause == CAUSE_COMPILER &&
        !blame_needs_gpus(&explanation->blame, failure, target_code))
      return;
  }
  cure_trials_add_releases(trials, subject, /*only_later=*/false);
  cure_trials_add_selector_and_levels(trials, subject);
  cure_trials_run(trials, subject);
  explanation->blame = blame_find(failure, target_code, trials);
  if (wants_all || blame_needs_gpus(&explanation->blame, failure, target_code)) {
    cure_trials_add_targets(trials, subject);
    cure_trials_run(trials, subject);
    explanation->blame = blame_find(failure, target_code, trials);
  }
}

struct explanation explanation_find(const struct shortest_command *failing,
                                    const struct testcase *input, enum explanation_depth depth) {
  struct explanation explanation = {depth, .gpu = failing->probe.baseline->gpu};
  if (!failure_read_limit(&input->failure, &explanation.needed_bytes, &explanation.limit_bytes))
    explanation.needed_bytes = explanation.limit_bytes = 0;
  struct cure_subject subject = {
      failing,
      cure_unchanged(failing->probe.tester.setup.toolchain, command_copy(&failing->command)),
      usable_input(failing, input)};
  find_blame(&explanation, &subject);
  if (depth == EXPLAIN_ALL) {
    explanation.comes_and_goes = comes_and_goes(failing);
    // Among hundreds of features, chance alone would single some out.
    if (!explanation.comes_and_goes)
      deciding_features_add(&explanation.trials, &subject);
    explanation.provenance = provenance_find(&subject, &explanation.trials);
    cure_trials_run(&explanation.trials, &subject);
    explanation.variants = variants_find(failing);
  }
  cure_free(&subject.own);
  return explanation;
}

void explanation_free(struct explanation *explanation) {
  cure_trials_free(&explanation->trials);
  provenance_free(&explanation->provenance);
  variants_free(&explanation->variants);
}
