// --help, --version and the --list options.
#pragma once

#include "cli/options.h"

void lists_print(const struct options *options);
