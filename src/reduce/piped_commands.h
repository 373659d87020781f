// `opt ... | llc ...`, where neither fails alone.
#pragma once

#include "reduce/baseline.h"

// As baseline_find(). If no command fails alone, the input may become opt's output, with llc as its
// only command.
enum baseline_status baseline_find_piped(const struct settings *settings, const char *path,
                                         struct input *input, enum baseline_goal goal,
                                         const struct cancel *cancel, struct baseline *baseline);
