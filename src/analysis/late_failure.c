#include "analysis/late_failure.h"

#include "analysis/first_bad_pass.h"
#include "syntax/command_flags.h"

#include <string.h>

struct examination {
  const struct shortest_command *shortest;
  struct toolchain *judge;
  struct machine_passes transforms; // The passes that change the code. The names are borrowed.
  const struct machine_pass *failing;
  struct late_failure *late;
};

// Checks whether the machine verifier stops the compile earlier. Without the verifier, the failing
// pass may have been given code that is invalid already.
static bool ask_verifier(const struct shortest_command *shortest, struct late_failure *late) {
  FREED_BY(command_free) struct command command = command_copy(&shortest->command);
  flags_set(&command.flags, "-verify-machineinstrs");
  FREED_BY(test_free) struct test test = {0};
  const struct failure *failure = &test.compilation.failure;
  if (probe_run(&shortest->probe, &command, shortest->module, &test) != OUTCOME_OTHER ||
      failure->kind != FAILURE_MACHINE_VERIFIER)
    return false;
  late->finding = LATE_INVALID_BEFORE;
  late->verifier_signature = xstrdup(failure->signature);
  return true;
}

// Has the judge compile MIR of the failing release. A refusal of the command or of the syntax says
// nothing about the code, as passes and MIR change between releases.
static enum code_state ask_judge(const struct examination *examination,
                                 const struct reproducer *mir) {
  FREED_BY(test_free) struct test test = {0};
  enum outcome outcome = mir->text ? probe_run_in(&examination->shortest->probe, examination->judge,
                                                  &mir->command, mir->text, &test)
                                   : OUTCOME_UNTRIED;
  const struct failure *own = examination->shortest->probe.failure,
                       *other = &test.compilation.failure;
  // A later verifier may refuse the very fault. But it may also refuse generic instructions for
  // being spelled as an earlier release does.
  bool is_invalid = test.compilation.problem.kind == PROBLEM_INVALID_MIR ||
                    (outcome == OUTCOME_OTHER && other->kind == FAILURE_MACHINE_VERIFIER);
  bool is_bad = outcome == OUTCOME_SAME || (outcome == OUTCOME_OTHER && other->kind == own->kind) ||
                (is_invalid && !failure_is_of_selection(own));
  return outcome == OUTCOME_COMPILES ? CODE_GOOD : is_bad ? CODE_BAD : CODE_UNKNOWN;
}

// Has the judge go on from the MIR after this transform, up to the failing pass.
static enum code_state judge_after(void *context, size_t step) {
  const struct examination *examination = context;
  const struct machine_pass *next = &examination->transforms.items[step + 1];
  FREED_BY(reproducer_free)
  struct reproducer mir = {
      machine_pass_take_mir(examination->shortest, "stop-before", next),
      mir_range_command(examination->shortest, "start-before", next, examination->failing)};
  return ask_judge(examination, &mir);
}

// Records the guilty pass, and reduces the reproducer that starts with that pass into a test.
static void convict(const struct examination *examination, enum guilt guilt,
                    const struct machine_pass *pass, const struct reproducer *reproducer) {
  struct late_failure *late = examination->late;
  late->guilt = guilt;
  replace_string(&late->guilty_pass, xstrdup(pass->name));
  late->reduced = reproducer_reduce(examination->shortest, reproducer);
}

// Bisects for the first transform whose output the judge cannot compile. The judge has failed on
// the MIR before the transform `start`. The first transform is instruction selection, or
// GlobalISel's translation, and has no MIR before it.
static void convict_by_judge(struct examination *examination, size_t start) {
  size_t guilty = 0;
  if (start && !first_bad_pass(
                   &(struct pass_sequence){start - 1, judge_after, examination, .stays_bad = true},
                   &guilty)) {
    examination->late->guilt = GUILT_NOT_JUDGED;
  } else if (!guilty) {
    examination->late->guilt = GUILT_BEFORE_MACHINE_PASSES;
  } else {
    const struct machine_pass *pass = &examination->transforms.items[guilty];
    FREED_BY(reproducer_free)
    struct reproducer found =
        reproducer_of_range(examination->shortest, pass, examination->failing);
    convict(examination, GUILT_BY_JUDGE, pass, &found);
  }
}

static bool compiles_without_pass(const struct examination *examination) {
  FREED_BY(command_free)
  struct command command =
      mir_range_command(examination->shortest, "start-after", examination->failing, NULL);
  return probe_run(&examination->shortest->probe, &command, examination->late->before_pass.text,
                   NULL) == OUTCOME_COMPILES;
}

// Without a judge, only the failing pass can be shown to be guilty. The verifier checks few of the
// rules that earlier passes must keep, so its complaint may come passes after the fault. And what a
// selector has no rule for may as well be the fault of the pass that has let it through.
static void convict_without_judge(const struct examination *examination) {
  const struct failure *failure = examination->shortest->probe.failure;
  const struct reproducer *found = &examination->late->before_pass;
  if (failure->kind == FAILURE_MACHINE_VERIFIER) {
    if (compiles_without_pass(examination))
      convict(examination, GUILT_BY_SKIPPING, examination->failing, found);
  } else if (failure->kind != FAILURE_CANNOT_SELECT && failure->kind != FAILURE_REGISTER_BANK) {
    convict(examination, GUILT_BY_VALID_INPUT, examination->failing, found);
  }
}

// Runs the passes after this transform on its printed output. For the bisection, the code counts as
// bad once that run no longer shows the failure.
static enum code_state loses_failure_after(void *context, size_t step) {
  const struct examination *examination = context;
  FREED_BY(reproducer_free)
  struct reproducer found = reproducer_of_range(
      examination->shortest, &examination->transforms.items[step + 1], examination->failing);
  return found.text ? CODE_GOOD : CODE_BAD;
}

// The MIR before a pass does not hold the analyses that earlier passes have kept up to date, such
// as the coalescer's live ranges. So this bisects for the last transform from which the failure
// shows, makes that the reproducer, and returns the transform's index.
static size_t start_earlier(struct examination *examination) {
  size_t count = examination->transforms.count, start = 0;
  if (count > 2)
    first_bad_pass(
        &(struct pass_sequence){count - 2, loses_failure_after, examination, .stays_bad = true},
        &start);
  if (start)
    examination->late->before_pass = reproducer_of_range(
        examination->shortest, &examination->transforms.items[start], examination->failing);
  return start;
}

// Examines a failure in a pass that changes the code, which is the last of the transforms.
static void examine_transform(struct examination *examination) {
  const struct shortest_command *shortest = examination->shortest;
  const struct machine_pass *failing = examination->failing;
  struct late_failure *late = examination->late;
  struct reproducer *found = &late->before_pass;
  size_t last = examination->transforms.count - 1, start = last;
  *found = reproducer_of_pass(shortest, machine_pass_take_mir(shortest, "stop-before", failing),
                              failing, NULL);
  if (!found->text && ask_verifier(shortest, late))
    return;
  if (!found->text)
    start = start_earlier(examination);
  if (!found->text)
    return;
  // The command ends with -run-pass, or with -start-before and -stop-after.
  const struct list *flags = &found->command.flags;
  late->finding = LATE_PASS_REPRODUCES;
  late->flag = xstrdup(flags->items[flags->count - (flags_get(flags, "run-pass") ? 1 : 2)]);
  enum code_state state = examination->judge ? ask_judge(examination, found) : CODE_UNKNOWN;
  if (state == CODE_GOOD)
    convict(examination, start == last ? GUILT_BY_JUDGE : GUILT_IN_RANGE, failing, found);
  else if (state == CODE_BAD)
    convict_by_judge(examination, start);
  else if (examination->judge)
    late->guilt = GUILT_NOT_JUDGED;
  else
    convict_without_judge(examination);
}

// Runs the failing analysis on the code after this transform. Step 0 is instruction selection.
static enum code_state analyse_after(void *context, size_t step) {
  const struct examination *examination = context;
  const struct shortest_command *shortest = examination->shortest;
  FREED char *text = machine_pass_take_mir(shortest, "stop-before",
                                           &examination->transforms.items[step + 1]),
             *run = xformat("-run-pass=%s", examination->failing->name);
  FREED_BY(command_free) struct command command = mir_command(shortest, run, NULL);
  enum outcome outcome = text ? mir_probe(shortest, &command, &text) : OUTCOME_UNTRIED;
  return outcome == OUTCOME_SAME       ? CODE_BAD
         : outcome == OUTCOME_COMPILES ? CODE_GOOD
                                       : CODE_UNKNOWN;
}

// Bisects for the transform that makes the analysis fail. The analysis is known to fail on the code
// after the last transform.
static void blame_transform(struct examination *examination) {
  const struct shortest_command *shortest = examination->shortest;
  struct late_failure *late = examination->late;
  size_t step, count = examination->transforms.count;
  bool is_known = count && first_bad_pass(&(struct pass_sequence){count - 1, analyse_after,
                                                                  examination, .stays_bad = true},
                                          &step);
  late->finding = !is_known ? LATE_SPOILED_SOMEWHERE
                  : step    ? LATE_SPOILED_BY_PASS
                            : LATE_SPOILED_BY_SELECTION;
  if (late->finding != LATE_SPOILED_BY_PASS)
    return;
  // The test runs the guilty transform, and then the analysis.
  const struct machine_pass *guilty = &examination->transforms.items[step];
  FREED_BY(reproducer_free)
  struct reproducer found = reproducer_of_pass(
      shortest, machine_pass_take_mir(shortest, "stop-before", guilty), guilty, late->pass);
  convict(examination, GUILT_BY_ANALYSIS, guilty, &found);
}

// Examines a failure in a pass that only analyses the code. Most analyses run only because another
// pass needs them, and llc cannot stop at those, so the MIR may have to be taken after the last
// transform.
static void examine_analysis(struct examination *examination) {
  const struct shortest_command *shortest = examination->shortest;
  const struct machine_passes *transforms = &examination->transforms;
  char *text = machine_pass_take_mir(shortest, "stop-before", examination->failing);
  if (!text && transforms->count)
    text = machine_pass_take_mir(shortest, "stop-after", &transforms->items[transforms->count - 1]);
  examination->late->before_pass = reproducer_of_pass(shortest, text, examination->failing, NULL);
  if (examination->late->before_pass.text)
    blame_transform(examination);
  else
    ask_verifier(shortest, examination->late);
}

struct late_failure late_failure_find(const struct shortest_command *shortest,
                                      struct toolchain *judge) {
  static const char *const selectors[] = {"DAG->DAG", "IRTranslator"};
  const struct failure *failure = shortest->probe.failure;
  FREED char *llc = tester_real_tool(&shortest->probe.tester, &shortest->command);
  struct late_failure late = {.judge = judge};
  // Only the real llc can print MIR between passes, and only a failure after selection has such
  // MIR.
  if (!command_selects_instructions(&shortest->command) || !llc ||
      failure->kind == FAILURE_IR_VERIFIER || CONTAINS_ANY(failure->pass, selectors))
    return late;
  FREED_BY(machine_passes_free) struct machine_passes passes = machine_passes_list(shortest);
  if (!passes.count)
    return late;
  struct examination examination = {shortest, judge, .failing = &passes.items[passes.count - 1],
                                    .late = &late};
  FOR_ITEMS(pass, passes)
    if (!machine_pass_only_analyses(pass->name))
      ARRAY_PUSH(examination.transforms, *pass);
  late.pass = xstrdup(examination.failing->name);
  if (machine_pass_only_analyses(late.pass))
    examine_analysis(&examination);
  else
    examine_transform(&examination);
  free(examination.transforms.items);
  return late;
}

void late_failure_free(struct late_failure *late) {
  free(late->pass);
  free(late->flag);
  free(late->verifier_signature);
  free(late->guilty_pass);
  reproducer_free(&late->before_pass);
  reproducer_free(&late->reduced);
}
