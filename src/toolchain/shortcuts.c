#include "toolchain/shortcuts.h"

#include "syntax/command_flags.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

// Returns the -stop-after name of a pass after which the failure can no longer occur, or "" if no
// such pass is known.
static const char *last_pass_that_matters(const struct failure *failure) {
  static const struct {
    const char *printed, *argument;
  } passes[] = {
      {"AMDGPU DAG->DAG*", "amdgpu-isel"},
      {"*DAG->DAG*", "finalize-isel"}, // R600's selector has no name for -stop-after.
      {"IRTranslator", "legalizer"}, // Stop at a later pass, because LLVM 24 renames IRTranslator.
      {"AMDGPUPreLegalizerCombiner", "legalizer"},
      {"Legalizer", "legalizer"},
      {"AMDGPUPostLegalizerCombiner", "instruction-select"},
      // Stop at a later pass, because LLVM 23 replaces RegBankSelect with two passes.
      {"*RegBank*", "instruction-select"},
      {"AMDGPU Register Bank *", "instruction-select"},
      {"InstructionSelect", "instruction-select"},
  };
  // Each of these passes runs only once in the pipeline, and the machine verifier that follows the
  // pass still runs under -stop-after.
  static const struct {
    const char *printed, *argument;
  } machine_passes[] = {
      {"Instruction Selection", "finalize-isel"},
      {"SI Fix SGPR copies", "si-fix-sgpr-copies"},
      {"SI Peephole SDWA", "si-peephole-sdwa"},
      {"SI Load Store Optimizer", "si-load-store-opt"},
      {"SI Lower control flow pseudo instructions", "si-lower-control-flow"},
      {"Eliminate PHI nodes for register allocation", "phi-node-elimination"},
      {"Two-Address instruction pass", "twoaddressinstruction"},
      {"SI Whole Quad Mode", "si-wqm"},
      {"Machine Instruction Scheduler", "machine-scheduler"},
      {"Prologue/Epilogue Insertion & Frame Finalization", "prologepilog"},
      {"Post-RA pseudo instruction expansion pass", "postrapseudos"},
  };
  for (size_t i = 0; i < COUNT_OF(machine_passes); i++)
    if (strcmp(failure->pass, machine_passes[i].printed) == 0)
      return machine_passes[i].argument;
  // The pass that the machine verifier blames is not the pass that is running when it fails.
  if (failure->kind == FAILURE_MACHINE_VERIFIER)
    return "";
  for (size_t i = 0; i < COUNT_OF(passes); i++)
    if (fnmatch(passes[i].printed, failure->pass, 0) == 0)
      return passes[i].argument;
  return failure->kind == FAILURE_CANNOT_SELECT ? "finalize-isel" : "";
}

// Adds the shortcuts that hold only for the command and the release that have shown the failure.
// Other commands and releases run other passes.
static void add_shortcuts_of_command(struct shortcuts *shortcuts, const struct failure *failure,
                                     const struct command *command) {
  enum { SMALL_STACK_KB = 1024 };
  // A fault at a null pointer does not depend on the state of the heap, so a reused child shows it
  // too.
  shortcuts->reuses_children |= failure->kind == FAILURE_SEGFAULT && failure->faults_at_null;
  // The remaining shortcuts assume the pipeline that llc runs on IR.
  if (!command_selects_instructions(command))
    return;
  // An endless recursion overflows a small stack sooner.
  shortcuts->stack_limit_kb = failure->kind == FAILURE_STACK_OVERFLOW ? SMALL_STACK_KB : 0;
  // A command that names its own last pass must keep it.
  if (flags_get(&command->flags, "stop-after") || flags_get(&command->flags, "stop-before"))
    return;
  // Only function bodies are verified before instruction selection. The rest of the module is
  // verified after the last pass, and any pass may fail before that.
  shortcuts->only_verifies = failure->kind == FAILURE_IR_VERIFIER && *failure->function;
  snprintf(shortcuts->stop_after, sizeof shortcuts->stop_after, "%s",
           last_pass_that_matters(failure));
}

struct shortcuts shortcuts_for(const struct run_request *request, const struct command *command) {
  const struct failure *failure = request->expected;
  struct shortcuts shortcuts = {.stops_at_error = request->extent == TO_FIRST_ERROR};
  if (request->fidelity != RUN_FAST)
    return shortcuts;
  // A child may be reused unless the failure depends on what earlier tests have left in the heap.
  // The stack dump may be skipped if the message alone identifies the failure, or if the caller
  // only asks whether the module compiles.
  if (failure) {
    shortcuts.reuses_children = !failure_depends_on_heap(failure->kind);
    shortcuts.skips_stack_dump =
        shortcuts.stops_at_error && failure_is_known_by_message(failure->kind);
  } else if (request->expects_success) {
    shortcuts.reuses_children = shortcuts.skips_stack_dump = shortcuts.stops_at_error;
  }
  if (failure && request->is_original_command)
    add_shortcuts_of_command(&shortcuts, failure, command);
  if (request->needs_stack_dump)
    shortcuts.reuses_children = shortcuts.skips_stack_dump = false;
  return shortcuts;
}

bool shortcuts_may_hide_failure(const struct run_request *request, const struct command *command) {
  struct shortcuts shortcuts = shortcuts_for(request, command);
  return *shortcuts.stop_after || shortcuts.only_verifies || shortcuts.stack_limit_kb ||
         shortcuts.skips_stack_dump;
}
