// Finds the toolchain of the build that an input was taken from, because that toolchain should
// judge the input.
#pragma once

#include "input/input.h"
#include "reduce/settings.h"

// Narrows the choice to the build's toolchain, unless the user has named a compiler. A build that
// is only known from a file is not trusted, and can only choose among the installations that this
// program finds by itself. The input gets a note if another installation of the build's release
// stands in. Returns false if no such toolchain is installed.
bool build_toolchain_choose(struct compiler_choice *choice, struct input *input,
                            const struct cancel *cancel, char **error);

// Returns the options that let a reader of inputs run the programs of the known installations.
struct input_options input_options_for(const struct settings *settings, const char *clang,
                                       const struct cancel *cancel);
