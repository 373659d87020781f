// Reads a file or standard input whole, plain or gzipped, up to a limit.
#pragma once

#include "process/cancel.h"
#include "support/text.h"

// "-" is standard input. `cancel` ends a wait for a pipe, and may be NULL. The message does not
// name the file.
bool gunzip_file(const char *path, const struct cancel *cancel, struct text *content, char **error);
// The first block of a regular file; empty if it cannot be read.
void gunzip_start(const char *path, struct text *start);
