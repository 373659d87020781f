// Runs the analyses that a result's kind calls for, and has their report written.
#pragma once

#include "pipeline/pipeline.h"

// Analyses the result of the reduction in `facts`, and writes a bug report into the folder.
bool pipeline_report(const struct pipeline *pipeline, const struct run_facts *facts,
                     const char *folder, char **error);
