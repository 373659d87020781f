// Reads the response files through which LLVM's tools take a long command line.
#pragma once

#include "support/list.h"

// Returns the arguments, with the words of each @FILE in its place. Files are looked for in
// `folder`.
struct list response_files_expand(char *const *arguments, const char *folder);
