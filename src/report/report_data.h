// All that was found out about one reduced failure, and the texts that are made from it.
#pragma once

#include "reduce/reduction.h"
#include "report/advice.h"
#include "report/before_pass_mir.h"
#include "report/crash_excerpt.h"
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
  struct mir mir;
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
