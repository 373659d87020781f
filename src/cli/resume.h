// Lets a result be reduced again without its options, which its header has in a KEEP line.
#pragma once

#include "cli/options.h"

// Takes the options from the input's header, unless the user has said what is to be kept.
bool resume_from_header(struct options *options, char **error);
