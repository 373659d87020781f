// Runs every analysis that a bug report draws on. A new analysis gets a member here, a call in
// findings.c, and a section in report/.
#pragma once

#include "analysis/crash_excerpt.h"
#include "analysis/explanation.h"
#include "analysis/late_failure.h"
#include "analysis/matrix.h"
#include "analysis/printed_result.h"
#include "analysis/variants.h"
#include "reduce/reduction.h"

// All that is known of one reduced failure.
struct findings {
  const struct baseline *baseline;
  const struct reduction *reduction;
  struct printed_result result;
  char *original; // The input as text, or NULL if the report is to be anonymous.

  struct shortest_command shortest;
  bool shortest_serves_result; // The result itself fails under the shortest command.
  bool good_compiles_shortest; // The compiler of --good compiles the shortest command's module.
  const struct explanation *explanation; // This may point to `own_explanation`.
  struct explanation own_explanation;
  struct releases fixed;   // The later releases that compile the result.
  struct toolchain *judge; // The first of those, or else the last other release that does, or NULL.
  struct matrix matrix;
  struct variants variants;
  struct crash_excerpt excerpt;
  struct late_failure late;

  // The module of the lit test, for the shortest command.
  char *test_module;
  // The module of a test for the late failure's guilty pass. This is NULL if there is no reduced
  // MIR, or if a release that compiles the result fails on it.
  char *late_test_module;
};

// Runs the analyses. The reduction must have a result with a failure. If the cancel fires, the
// findings mean nothing. `explanation` is the result's if it has been made in full, or else NULL.
struct findings *findings_gather(const struct baseline *baseline, const struct reduction *reduction,
                                 const struct explanation *explanation, bool is_anonymous,
                                 const struct cancel *cancel);
// The argument is an address, as FREED_BY() needs it.
void findings_free(struct findings **findings);
