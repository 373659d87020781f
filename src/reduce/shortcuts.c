#include "reduce/shortcuts.h"

#include "support/flags.h"

#include <string.h>

// The pass after which a candidate that has not failed yet never will, or NULL.
static const char *last_pass_that_matters(const struct judge *judge) {
  static const struct {
    const char *printed, *argument;
  } passes[] = {
      {"AMDGPU DAG->DAG", "amdgpu-isel"},
      {"DAG->DAG", "finalize-isel"},
      {"IRTranslator", "legalizer"}, // the next pass, whose name is the same in every release
      {"Legalizer", "legalizer"},
      {"RegBankSelect", "instruction-select"},
      {"Register Bank", "instruction-select"},
      {"InstructionSelect", "instruction-select"},
  };
  const struct failure *failure = judge->wanted;
  if (failure->kind == FAILURE_MACHINE_VERIFIER) // its pass is not the one that runs
    return NULL;
  for (size_t i = 0; i < COUNT_OF(passes); i++)
    if (strstr(failure->pass, passes[i].printed))
      return passes[i].argument;
  return failure->kind == FAILURE_CANNOT_SELECT ? "finalize-isel" : NULL;
}

// Whether a stray pointer faults depends on what the process did before.
static bool depends_on_heap(enum failure_kind kind) {
  return kind == FAILURE_SEGFAULT || kind == FAILURE_SIGNAL || kind == FAILURE_OUT_OF_MEMORY;
}

bool is_known_by_message(enum failure_kind kind) {
  return !depends_on_heap(kind) && kind != FAILURE_STACK_OVERFLOW && kind != FAILURE_HANG &&
         kind != FAILURE_ASSERTION;
}

void judge_reuse_children(struct judge *judge, const struct failure *sought) {
  judge->reuses_children = !depends_on_heap(sought->kind);
  judge->skips_stack_dump = judge->stops_at_error && is_known_by_message(sought->kind);
}

void judge_take_shortcuts(struct judge *judge, bool for_first_test) {
  enum { SMALL_STACK_KB = 1024 };
  const struct settings *settings = judge->settings;
  judge->stops_at_error = !settings->reads_diagnostics;
  if (for_first_test || !judge->wanted)
    return;
  // Past its first error the register allocator may run for hours, and the result must let llc end.
  judge->stops_at_error &= judge->wanted->kind != FAILURE_REGISTER_ALLOCATION;
  judge_reuse_children(judge, judge->wanted);
  if (judge->command->is_opt)
    return;
  const struct list *flags = &judge->command->flags;
  if (judge->wanted->kind == FAILURE_STACK_OVERFLOW)
    judge->stack_limit_kb = SMALL_STACK_KB;
  if (flags_get(flags, "stop-after") || flags_get(flags, "stop-before"))
    return;
  judge->only_verifies = judge->wanted->kind == FAILURE_IR_VERIFIER;
  judge->stop_after = last_pass_that_matters(judge);
}

struct judge judge_without_shortcuts(const struct judge *judge) {
  struct judge plain = *judge;
  plain.stop_after = NULL;
  plain.stops_at_error = plain.only_verifies = plain.reuses_children = plain.skips_stack_dump =
      false;
  plain.stack_limit_kb = 0;
  plain.processor_limit_seconds = 0;
  return plain;
}
