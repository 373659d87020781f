// The first step with any input: finding a release and a command under which it fails as asked.
#pragma once

#include "reduce/baseline.h"

// Call baseline_free() whatever the status. `input` must outlive the baseline.
enum baseline_status baseline_find(const struct settings *settings, const char *path,
                                   const struct input *input, enum baseline_goal goal,
                                   const struct cancel *cancel, struct baseline *baseline);
