// A list of passes as -passes or -run-pass takes it: `function(sroa<modify-cfg>,dce),globalopt`.
#pragma once

#include "support/list.h"

enum pipeline_part {
  PIPELINE_PASS,  // one that holds no others
  PIPELINE_FRILL, // an adaptor around others, or the parameters of a pass
};

size_t pipeline_count(const char *pipeline, enum pipeline_part part);
// Without those parts for which `goes` is true; an adaptor also goes with its last pass.
char *pipeline_without(const char *pipeline, enum pipeline_part part, const bool *goes);
// From what -print-pipeline-passes has printed, one that opt can read.
char *pipeline_from_print(const char *printed);
