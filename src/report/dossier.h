// All that was found out about one reduced failure, and the texts that are made from it.
#pragma once

#include "reduce/reduction.h"
#include "report/matrix.h"
#include "report/mir.h"
#include "report/trace.h"
#include "report/triggers.h"

struct dossier {
  const struct finding *finding;
  const struct reduction *reduction;
  bool has_original;
  struct recipe recipe;
  struct matrix matrix;
  struct triggers triggers;
  struct trace trace;
  struct mir mir;
};

// draft.c: report.md and its parts.
char *draft_markdown(const struct dossier *dossier);
char *draft_title(const struct dossier *dossier);
void draft_labels(const struct dossier *dossier, struct list *labels);
// "; RUN: llc FLAG... < %s", with its newline.
char *draft_run_line(const struct command *command);

// explorer.c: an address that opens the module in Compiler Explorer; NULL if it is too long.
char *explorer_link(const struct dossier *dossier);

// lit.c: a test that fails until the bug is fixed.
char *lit_test(const struct dossier *dossier);
