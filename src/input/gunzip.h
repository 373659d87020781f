// Reads a whole file or standard input, plain or gzipped, up to a limit of 2 GiB.
#pragma once

#include "process/cancel.h"
#include "support/text.h"

// Reads the file into `content`. The path "-" means standard input. `cancel` ends a wait for a
// pipe, and may be NULL. The error message does not name the file.
bool gunzip_file(const char *path, const struct cancel *cancel, struct text *content, char **error);
// Reads the first 64 KiB of a regular file into `start`, which is empty if the file cannot be read.
void gunzip_start(const char *path, struct text *start);
