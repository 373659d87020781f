#include "analysis/cure_trials.h"

#include "format/formats.h"
#include "interest/cure_changes.h"
#include "process/thread_pool.h"
#include "syntax/command_flags.h"
#include "syntax/gpus.h"
#include "toolchain/release.h"

#include <string.h>

void cure_trials_add(struct cure_trials *trials, struct cure cure) {
  ARRAY_PUSH(*trials, (struct cure_trial){.cure = cure});
}

// Whether two toolchains run the same code, as a release and its own llc do.
static bool is_same_build(const struct toolchain *one, const struct toolchain *other) {
  return one == other || (one->library && one->library == other->library);
}

static void add_release(struct cure_trials *trials, const struct cure_subject *subject,
                        struct toolchain *release, bool only_later) {
  const struct toolchain *own = subject->own.toolchain;
  bool is_known = is_same_build(release, own),
       is_later = own->release && release->release > own->release;
  FOR_ITEMS(trial, *trials)
    is_known |=
        trial->cure.kind == CURE_BY_RELEASE && is_same_build(release, trial->cure.toolchain);
  if (!is_known && (is_later || !only_later))
    ARRAY_PUSH(*trials, (struct cure_trial){cure_with_release(&subject->own, release,
                                                              xformat("LLVM %s", release->version)),
                                            .is_later_release = is_later});
}

void cure_trials_add_releases(struct cure_trials *trials, const struct cure_subject *subject,
                              bool only_later) {
  const struct compiler_choice *compilers = subject->failing->probe.baseline->compilers;
  FREED_ITEMS struct releases releases = toolchains_oldest_first(compilers->toolchains);
  FOR_ITEMS(release, releases)
    if (release_is_usable(*release))
      add_release(trials, subject, *release, only_later);
  if (compilers->good)
    add_release(trials, subject, compilers->good, only_later);
  FOR_ITEMS(program, compilers->also)
    add_release(trials, subject, *program, only_later);
}

void cure_trials_add_selector_and_levels(struct cure_trials *trials,
                                         const struct cure_subject *subject) {
  const struct cure *own = &subject->own;
  const char *own_level = flags_get(&own->command.flags, "O");
  if (cure_may_change_target(own))
    cure_trials_add(trials, cure_with_other_selector(own));
  for (const char *level = "0123"; command_selects_instructions(&own->command) && *level; level++)
    if (*level != (own_level ? *own_level : '2'))
      cure_trials_add(trials, cure_with_level(own, *level));
}

// Returns the GPUs to try, oldest first. A compiler without a library needs a new process for each
// GPU, and so gets only those that stand for the others.
static struct list gpus_to_try(const struct cure *own) {
  FREED_BY(list_free) struct list known = {0};
  struct list gpus = {0};
  toolchain_list_gpus(own->toolchain, TOOL_LLC, "amdgcn--", &known);
  // Names without "gfx" are aliases, and names with a dash are generic targets such as
  // gfx11-generic.
  for (size_t i = known.count; i--;)
    if (!starts_with(known.items[i], "gfx") || strchr(known.items[i], '-'))
      list_remove(&known, i);
  if (toolchain_has_library_for(own->toolchain, &own->command))
    list_add_all(&gpus, &known);
  else
    gpus_choose(&known, &gpus);
  gpus_sort(&gpus);
  return gpus;
}

void cure_trials_add_targets(struct cure_trials *trials, const struct cure_subject *subject) {
  const struct cure *own = &subject->own;
  const char *own_gpu = subject->failing->probe.baseline->gpu;
  if (!cure_may_change_target(own))
    return;
  if (gpu_has_two_waves(own_gpu))
    cure_trials_add(trials, cure_with_other_wave_size(own, own_gpu));
  // The module's own GPU is among the trials, as it may work with its default features.
  FREED_BY(list_free) struct list gpus = gpus_to_try(own);
  FOR_ITEMS(gpu, gpus)
    cure_trials_add(trials, cure_with_gpu(own, *gpu));
}

// Compiles a module under the cure. `complaint` gets the first line of the verifier's refusal, if
// there is one.
static enum outcome run_cure(const struct cure_subject *subject, const struct cure *cure,
                             const char *module, char **complaint) {
  struct probe probe = subject->failing->probe;
  probe.tester.setup.toolchain = cure->toolchain;
  // Instruction selection may never end on a whole generation of GPUs, so their time is short.
  if (cure->kind == CURE_BY_GPU && module == subject->failing->module)
    probe.tester.setup.run.budget.processor_seconds = subject->failing->short_processor_seconds;
  FREED_BY(stripped_module_free) struct stripped_module stripped = {0};
  if (cure->strips_target)
    stripped = format_of(&cure->command)->strip_target(module);
  FREED_BY(test_free) struct test test = {0};
  enum outcome outcome =
      probe_run(&probe, &cure->command, cure->strips_target ? stripped.module : module, &test);
  const struct problem *problem = &test.compilation.problem;
  if (problem->kind == PROBLEM_INVALID_IR)
    *complaint = xstrndup(problem->text, strcspn(problem->text, "\n"));
  return outcome;
}

struct running {
  struct cure_trials *trials;
  const struct cure_subject *subject;
};

static void run_trial(void *context, size_t index) {
  const struct running *running = context;
  const struct cure_subject *subject = running->subject;
  const struct shortest_command *failing = subject->failing;
  struct cure_trial *trial = &running->trials->items[running->trials->tried + index];
  const struct cure *cure = &trial->cure;
  trial->outcome = run_cure(subject, cure, failing->module, &trial->verifier_complaint);
  bool compiles = trial->outcome == OUTCOME_COMPILES;
  if (compiles && cure->strips_target) {
    FREED_BY(stripped_module_free)
    struct stripped_module stripped = format_of(&cure->command)->strip_target(failing->module);
    trial->needs_stripping = stripped.had_attributes;
  }
  // Most GPUs would only repeat for the input what they have shown for the module. But the module
  // of a limit may need less memory than the input does.
  bool asks_input =
      compiles ? cure->kind != CURE_BY_GPU || failure_is_storage_limit(failing->probe.failure)
               : trial->verifier_complaint && trial->is_later_release;
  if (!subject->input || !asks_input)
    return;
  FREED char *of_input = NULL;
  trial->of_input = run_cure(subject, cure, subject->input, &of_input);
  if (!of_input)
    replace_string(&trial->verifier_complaint, NULL);
  // The input may use syntax or intrinsics that another release lacks, and that the failure does
  // not need.
  if (trial->of_input == OUTCOME_UNREADABLE && !of_input)
    trial->of_input = OUTCOME_UNTRIED;
}

void cure_trials_run(struct cure_trials *trials, const struct cure_subject *subject) {
  pool_for_each(subject->failing->probe.baseline->jobs, trials->count - trials->tried, run_trial,
                &(struct running){trials, subject});
  trials->tried = trials->count;
}

bool cure_trial_holds(const struct cure_trial *trial) {
  return trial->outcome == OUTCOME_COMPILES &&
         (trial->of_input == OUTCOME_COMPILES || trial->of_input == OUTCOME_UNTRIED);
}

static void trial_free(struct cure_trial *trial) {
  cure_free(&trial->cure);
  free(trial->verifier_complaint);
}

void cure_trials_free(struct cure_trials *trials) {
  ARRAY_FREE(*trials, trial_free);
}
