// Users' and compilers' bytes, made safe to show.
#pragma once

#include <stdbool.h>

// Valid UTF-8 without control characters, but for newline and tab. Others become \xNN.
char *printable(const char *bytes);

// The same, for a terminal or a CI job's log. GitHub Actions obeys "::" at the start of a line and
// "##[" anywhere, and Azure Pipelines "##vso["; these get a \xNN too.
char *printable_in_log(const char *bytes);
// Whether such a command that may stand anywhere starts here.
bool starts_log_command(const char *at);
