// Reads a file or standard input whole, plain or gzipped, up to a limit.
#pragma once

#include "support/text.h"

// "-" is standard input. The message does not name the file.
bool unpack_file(const char *path, struct text *content, char **error);
