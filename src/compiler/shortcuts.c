#include "compiler/shortcuts.h"

#include "support/memory.h"
#include "syntax/command_flags.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

// The pass after which a candidate that has not failed yet never will, or "".
static const char *last_pass_that_matters(const struct failure *failure) {
  static const struct {
    const char *printed, *argument;
  } passes[] = {
      {"AMDGPU DAG->DAG*", "amdgpu-isel"},
      {"*DAG->DAG*", "finalize-isel"}, // R600's selector has no name for -stop-after
      {"IRTranslator", "legalizer"},   // a later pass: LLVM 24 renames this one
      {"AMDGPUPreLegalizerCombiner", "legalizer"},
      {"Legalizer", "legalizer"},
      {"AMDGPUPostLegalizerCombiner", "instruction-select"},
      {"*RegBank*", "instruction-select"}, // likewise, as LLVM 23 replaces the selector with two
      {"AMDGPU Register Bank *", "instruction-select"},
      {"InstructionSelect", "instruction-select"},
  };
  // Each runs once in the pipeline, and a verifier that follows it still runs.
  static const struct {
    const char *printed, *argument;
  } machine_passes[] = {
      {"SI Fix SGPR copies", "si-fix-sgpr-copies"},
      {"SI Peephole SDWA", "si-peephole-sdwa"},
      {"SI Load Store Optimizer", "si-load-store-opt"},
      {"SI Lower control flow pseudo instructions", "si-lower-control-flow"},
      {"Two-Address instruction pass", "twoaddressinstruction"},
      {"SI Whole Quad Mode", "si-wqm"},
      {"Machine Instruction Scheduler", "machine-scheduler"},
  };
  for (size_t i = 0; i < COUNT_OF(machine_passes); i++)
    if (strcmp(failure->pass, machine_passes[i].printed) == 0)
      return machine_passes[i].argument;
  if (failure->kind == FAILURE_MACHINE_VERIFIER) // its pass is not the one that runs
    return "";
  for (size_t i = 0; i < COUNT_OF(passes); i++)
    if (fnmatch(passes[i].printed, failure->pass, 0) == 0)
      return passes[i].argument;
  return failure->kind == FAILURE_CANNOT_SELECT ? "finalize-isel" : "";
}

// Whether a stray pointer faults depends on what the process did before.
static bool depends_on_heap(enum failure_kind kind) {
  return kind == FAILURE_SEGFAULT || kind == FAILURE_SIGNAL || kind == FAILURE_OUT_OF_MEMORY;
}

bool failure_is_known_by_message(enum failure_kind kind) {
  return !depends_on_heap(kind) && kind != FAILURE_STACK_OVERFLOW && kind != FAILURE_HANG &&
         kind != FAILURE_ASSERTION;
}

struct shortcuts shortcuts_for_any_command(struct shortcuts allowed,
                                           const struct failure *failure) {
  allowed.reuses_children = !depends_on_heap(failure->kind);
  allowed.skips_stack_dump = allowed.stops_at_error && failure_is_known_by_message(failure->kind);
  return allowed;
}

struct shortcuts shortcuts_for_search(struct shortcuts allowed, const struct testcase *testcase) {
  enum { SMALL_STACK_KB = 1024 };
  const struct failure *failure = &testcase->failure;
  const struct list *flags = &testcase->command->flags;

  struct shortcuts shortcuts = shortcuts_for_any_command(allowed, failure);
  // A null pointer is no accident of the heap.
  shortcuts.reuses_children |= failure->kind == FAILURE_SEGFAULT && testcase->faults_at_null;
  shortcuts.trusts_mir_repair = true;
  if (testcase->command->tool != TOOL_LLC)
    return shortcuts;
  shortcuts.stack_limit_kb = failure->kind == FAILURE_STACK_OVERFLOW ? SMALL_STACK_KB : 0;
  if (flags_get(flags, "stop-after") || flags_get(flags, "stop-before"))
    return shortcuts;
  // All but a function's body is verified after the last pass, and any pass may fail before that.
  shortcuts.only_verifies = failure->kind == FAILURE_IR_VERIFIER && *failure->function;
  snprintf(shortcuts.stop_after, sizeof shortcuts.stop_after, "%s",
           last_pass_that_matters(failure));
  return shortcuts;
}

bool shortcuts_need_trial(const struct shortcuts *shortcuts) {
  return *shortcuts->stop_after || shortcuts->only_verifies || shortcuts->stack_limit_kb ||
         shortcuts->skips_stack_dump;
}
