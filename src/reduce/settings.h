// Holds what the user has asked for, as far as it concerns testing and reducing one input.
#pragma once

#include "interest/tester.h"
#include "toolchain/toolchains.h"

// The compilers and flags that may be tried on an input. A copy of this structure borrows all that
// it points to.
struct compiler_choice {
  struct toolchains *toolchains;
  const char *llvm;               // The argument of --llvm, or NULL.
  struct toolchain *program;      // The user's own llc, opt or clang, or NULL.
  struct toolchain *good;         // The compiler of --good, or NULL.
  ARRAY(struct toolchain *) also; // The programs of --also that are not releases.
  bool has_command;               // The user has given a command after "--".
  struct command command;
  struct list extra_flags; // Flags such as -mcpu= that stand before "--".
};

struct settings {
  struct compiler_choice compilers;
  struct interests interests;
  struct oracle *oracle; // The conditions on the failure.
  bool asks_for_failure; // The user has given such a condition.
  // With --loose, any failure that meets the conditions will do, whatever its signature.
  bool is_loose;

  size_t jobs;
  struct asked_limits limits;
  double time_limit_seconds; // The limit for one reduction, or 0 without --time-limit.
  struct pass_set skipped_passes;
  struct pass_set named_passes; // The passes that --passes or --skip-passes names.
  bool anonymizes;
  bool is_strict; // An invalid candidate or a crashing edit ends the run.
  bool forbids_shortcuts;
};

// Returns the release that the user has named with --llvm or as llc-19, or NULL.
static inline const char *choice_asked_llvm(const struct compiler_choice *choice) {
  return choice->llvm ? choice->llvm : choice->command.release;
}
