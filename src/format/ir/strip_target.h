// Removes from IR its comments, its triple, its data layout, the name of its source file, and the
// GPU and the features of its functions.
#pragma once

#include "format/format.h"

struct stripped_module strip_target(const char *module);
