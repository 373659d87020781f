// Holds what the writers are told about one run.
#pragma once

#include "analysis/explanation.h"
#include "reduce/reduction.h"
#include "syntax/debug_lines.h"

// Every pointer except `status` and `input_path` may be NULL.
struct run_facts {
  const char *status, *input_path, *message;
  const struct baseline *baseline;
  const struct reduction *reduction;
  const struct list *kept_words; // See struct reduced.
  // If set, this test case is described in place of the baseline's.
  const struct testcase *described;
  const struct explanation *explanation;
  const struct source_places *source;
  const char *output_path;
  size_t output_bytes;
  double seconds, reading_seconds;
  bool is_anonymous; // Whatever could hold the input's names is left out.
};
