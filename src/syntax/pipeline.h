// Counts and removes the parts of a pass pipeline, written as -passes or -run-pass takes it:
// `function(sroa<modify-cfg>,dce),globalopt`.
#pragma once

#include "support/list.h"

enum pipeline_part {
  PIPELINE_PASS,    // A pass that holds no other passes.
  PIPELINE_ADAPTOR, // An adaptor around other passes, or the parameters of a pass.
};

size_t pipeline_count(const char *pipeline, enum pipeline_part part);
// Returns the pipeline without the parts for which `goes` is true. `goes` has one entry for each
// part that pipeline_count() counts. An adaptor that loses all its passes is removed too.
char *pipeline_without(const char *pipeline, enum pipeline_part part, const bool *goes);
// Turns the output of -print-pipeline-passes into a pipeline that opt can read.
char *pipeline_from_print(const char *printed);
