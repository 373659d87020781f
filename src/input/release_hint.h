// The LLVM release that a file names. Each function returns a new string such as "19", or NULL.
#pragma once

#include "support/text.h"

// From the "; LLVM 19.1.7: ..." comment at the top of one of our results.
char *release_from_header(const char *ir);
// From version banners, and from the names of libraries and folders in a stack trace.
char *release_from_log(const char *log);
char *release_from_ident(const char *ir);
char *release_from_bitcode(const struct text *bitcode);
