// --help, --version and the --list options.
#pragma once

#include "cli/options.h"

void list_options_print(const struct options *options);
