// All that was found out about one reduced failure, and the texts that are made from it.
#pragma once

#include "reduce/reduction.h"
#include "report/advice.h"
#include "report/crash_excerpt.h"
#include "report/late_failure.h"
#include "report/matrix.h"
#include "report/variants.h"

struct report_data {
  const struct baseline *baseline;
  const struct reduction *reduction;
  bool has_original;
  struct shortest_command shortest;
  struct matrix matrix;
  struct variants variants;
  struct crash_excerpt excerpt;
  struct late_failure late;
  bool has_mir_test;
  struct advice advice;
};

// issue_markdown.c: report.md and its parts.
char *issue_markdown(const struct report_data *data);
char *issue_title(const struct report_data *data);
void issue_labels(const struct report_data *data, struct list *labels);

// compiler_explorer.c: an address that opens the module in Compiler Explorer; NULL if it is too
// long.
char *explorer_link(const struct report_data *data);

// lit_test.c: a test that fails until the bug is fixed.
char *lit_test(const struct report_data *data);
// Its first lines if the right fix may be a diagnostic; else NULL.
char *lit_test_of_diagnostic(const struct report_data *data);

// mir_test.c: the same for reduced MIR that fails under the command.
char *mir_test(const struct probe *probe, const struct command *command, const char *reduced);
// Whether a release that compiles the IR still fails on the late failure's MIR.
bool mir_test_outlives_fix(const struct report_data *data);
