// Turns the explanation of a failure into text for the terminal and the report. Each sentence tells
// the outcome of runs, or says that something is not known.
#pragma once

#include "analysis/explanation.h"

// Returns the sentences that say whose fault the failure is, and on what evidence.
char *explanation_verdict(const struct explanation *explanation);
// Returns the verdict, and then a line for each finding.
struct list explanation_lines(const struct explanation *explanation);
// Returns the same as a section of Markdown, without a heading.
char *explanation_markdown(const struct explanation *explanation);
