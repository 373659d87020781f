#include "report/advice.h"

#include "process/thread_pool.h"
#include "report/matrix_gpus.h"
#include "report/probe.h"
#include "report/strip_target.h"
#include "syntax/command_flags.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"

#include <string.h>

struct gpu_trials {
  struct probe probe;
  struct command command;
  const char *module;
  struct list gpus;
  bool *compiles;
};

static void try_gpu(void *context, size_t index) {
  struct gpu_trials *trials = context;
  FREED_BY(command_free) struct command command = command_copy(&trials->command);
  target_flags_set_gpu(&command.flags, trials->gpus.items[index],
                       compiler_release(&trials->probe.tester.setup.compiler));
  trials->compiles[index] =
      probe_run(&trials->probe, &command, trials->module, NULL) == OUTCOME_COMPILES;
}

static struct list gpus_that_compile(const struct baseline *baseline, const struct testcase *result,
                                     const char *module, const struct cancel *cancel) {
  const double least_seconds = 0.2, factor = 10;
  FREED_BY(stripped_module_free) struct stripped_module stripped = strip_target(module);
  FREED_BY(list_free) struct list known = {0};
  struct gpu_trials trials = {
      probe_make(baseline, &result->failure, 0, cancel),
      command_in_test_style(&baseline->command, baseline->command.triple, ""),
      .module = stripped.module};
  // On a whole generation of GPUs, selection may never end.
  trials.probe.tester.setup.options.limits.processor_seconds =
      least_seconds + factor * result->processor_seconds;
  compiler_list_gpus(&trials.probe.tester.setup.compiler, TOOL_LLC, "amdgcn--", &known);
  FOR_ITEMS(gpu, known)
    if (starts_with(*gpu, "gfx") && !strchr(*gpu, '-'))
      list_add(&trials.gpus, *gpu);
  gpus_sort(&trials.gpus);
  trials.compiles = xcalloc(trials.gpus.count, sizeof *trials.compiles);
  pool_for_each(baseline->settings->jobs, trials.gpus.count, try_gpu, &trials);
  for (size_t i = trials.gpus.count; i--;)
    if (!trials.compiles[i])
      list_remove(&trials.gpus, i);
  free(trials.compiles);
  command_free(&trials.command);
  return trials.gpus;
}

struct advice advice_on_cause(const struct baseline *baseline, const struct testcase *result,
                              const char *module, const struct cancel *cancel) {
  static const char *const verdicts[] = {
      [CAUSE_UNKNOWN] = "It is not certain whether the program or the compiler is at fault.",
      [CAUSE_PROGRAM] = "This is an error in the program, and LLVM is right to refuse it.",
      [CAUSE_COMPILER] = "This is a bug in the compiler."};
  const struct failure *failure = &result->failure;
  struct advice advice = {.cause = failure_cause(failure)};
  const char *remedy = failure_remedy(failure);
  FREED_BY(list_free) struct list gpus = {0};
  if (failure_may_depend_on_gpu(failure) && baseline->command.triple &&
      baseline->command.tool == TOOL_LLC && strlen(module) <= SMALL_MODULE_BYTES)
    gpus = gpus_that_compile(baseline, result, module, cancel);
  // If its own GPU is among them, the features or the wave size that were stripped are the cause.
  FREED char *names = list_join(&gpus, ", ");
  advice.cause = gpus.count ? CAUSE_PROGRAM : advice.cause;
  list_add(&advice.sentences, verdicts[advice.cause]);
  if (remedy)
    list_add(&advice.sentences, remedy);
  if (gpus.count)
    list_adopt(&advice.sentences,
               xformat("%s; it compiles for %s.",
                       list_contains(&gpus, baseline->gpu)
                           ? "With its default features and wave size, this GPU has the operation"
                           : "The operation is not on every GPU",
                       names));
  return advice;
}

void advice_add_ways_round(struct advice *advice, const struct baseline *baseline,
                           const struct failure *failure, const char *module,
                           const struct cancel *cancel) {
  if (advice->cause == CAUSE_PROGRAM || baseline->command.tool != TOOL_LLC)
    return;
  bool has_global_isel = flags_enabled(&baseline->command.flags, "global-isel");
  const struct {
    const char *flag, *for_clang;
  } changes[] = {{"-O1", "-O1"},
                 {"-O0", "-O0"},
                 {has_global_isel ? "-global-isel=0" : "-global-isel",
                  has_global_isel ? "-mllvm -global-isel=0" : "-mllvm -global-isel"}};
  struct probe probe = probe_make(baseline, failure, 0, cancel);
  FREED_BY(list_free) struct list ways = {0};
  for (size_t i = 0; i < COUNT_OF(changes); i++) {
    FREED_BY(command_free) struct command command = baseline_command(baseline);
    flags_set(&command.flags, changes[i].flag);
    if (probe_run(&probe, &command, module, NULL) == OUTCOME_COMPILES)
      list_add(&ways, changes[i].for_clang);
  }
  FREED_BY(command_free) struct command own = baseline_command(baseline);
  for (size_t i = 0; i < baseline->settings->engines->count; i++) {
    struct engine *engine = &baseline->settings->engines->items[i];
    probe.tester.setup.compiler = compiler_in_engine(engine);
    if (engine->release > strtol(baseline->version, NULL, 10) &&
        probe_run(&probe, &own, module, NULL) == OUTCOME_COMPILES)
      list_adopt(&ways, xformat("LLVM %s", engine->name));
  }
  FREED char *joined = list_join(&ways, ", or with ");
  if (ways.count)
    list_adopt(&advice->sentences,
               xformat("The reduced module compiles with %s; your program may too.", joined));
}

void advice_free(struct advice *advice) {
  list_free(&advice->sentences);
}
