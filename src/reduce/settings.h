// What the user asked for, as far as it concerns testing and reducing one input.
#pragma once

#include "interest/tester.h"
#include "reduce/long_compile.h"
#include "toolchain/engine_list.h"

// Binaries of the user's for the matrix, where no engine has their library.
struct other_compilers {
  struct list binaries, versions;
};

struct settings {
  struct engines *engines;
  const char *llvm; // --llvm, or NULL
  bool has_command; // from after "--"
  struct command command;
  char *program_version; // of the LLVM in the command's own binary, or NULL
  struct engine
      *own_engine; // that has the library of that binary, and may stand in for it; or NULL
  struct other_compilers also;
  struct good_compiler *good; // or NULL
  struct list extra_flags;    // such as -mcpu= before "--"

  struct interests interests;
  struct oracle *oracle; // of the interest in a failure
  bool asks_for_failure; // a condition on it was given
  bool is_loose;

  struct long_compile_observer long_compile; // of the first test; may be zeros
  size_t jobs;
  double timeout_seconds;    // for one test; 0 takes it from the first test's time
  double patience_seconds;   // for the first test, without calling it a hang; 0 is no limit
  double time_limit_seconds; // for one reduction; 0 is none
  size_t memory_limit_mb;    // 0 takes it from the input's size
  struct pass_set skipped_passes;
  bool anonymizes;
  bool is_strict; // an invalid candidate or a crashing edit ends the run
  bool forbids_shortcuts;
};

static inline bool settings_have(const struct settings *settings, enum interest_trait trait) {
  return settings->interests.traits & trait;
}

// Those that suit any failure; see compiler/shortcuts.h.
static inline struct shortcuts settings_shortcuts(const struct settings *settings) {
  return (struct shortcuts){.stops_at_error = !settings->forbids_shortcuts &&
                                              !settings_have(settings, TRAIT_READS_DIAGNOSTICS)};
}
