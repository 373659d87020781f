// Writes report.md, a draft of an issue for LLVM's or ROCm's tracker.
#pragma once

#include "analysis/findings.h"

char *issue_markdown(const struct findings *findings);

void issue_labels(const struct findings *findings, struct list *labels);
