// What the user asked for, as far as it concerns judging and reducing one input.
#pragma once

#include "input/command.h"
#include "oracle/oracle.h"
#include "pool/engine.h"
#include "reduce/long_compile.h"
#include "support/memory.h"

#include <regex.h>

struct settings {
  struct engines *engines;
  const char *llvm; // --llvm, or NULL

  bool has_command; // from after "--"
  struct command command;
  char *program_version;   // of the LLVM in the command's own binary, or NULL
  struct list extra_flags; // such as -mcpu= before "--"

  struct oracle *oracle;
  bool asks_for_failure;  // a condition on the failure was given
  bool reads_diagnostics; // one of them may look past the first error
  bool is_loose;
  struct list output_patterns;
  ARRAY(regex_t) output_regexes;
  struct list scripts, script_arguments;

  struct long_compile_observer long_compile; // of the first test; may be zeros

  size_t jobs;
  double timeout_seconds;    // for one test; 0 takes it from the first test's time
  double patience_seconds;   // for the first test, without calling it a hang; 0 is no limit
  double time_limit_seconds; // for one reduction; 0 is none
  size_t memory_limit_mb;    // 0 takes it from the input's size
  uint64_t passes;
  bool anonymizes;
  bool is_strict; // an invalid candidate or a crashing edit ends the run
};
