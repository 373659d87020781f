// Reads a file or standard input whole, plain or gzipped, up to a limit.
#pragma once

#include "support/text.h"

#include <stdatomic.h>

// "-" is standard input. `cancel` ends a wait for a pipe, and may be NULL. The message does not
// name the file.
bool unpack_file(const char *path, const atomic_bool *cancel, struct text *content, char **error);
// The first block of a regular file; empty if it cannot be read.
void unpack_start(const char *path, struct text *start);
