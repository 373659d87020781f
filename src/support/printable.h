// Escapes bytes that come from users and compilers, so that they are safe to show.
#pragma once

#include <stdbool.h>

// Returns a copy that is valid UTF-8 and has no control characters except newline and tab. Each
// offending byte becomes \xNN.
char *printable(const char *bytes);

// Works like printable(), and also escapes the commands that a CI job would obey in its log. GitHub
// Actions obeys "::" at the start of a line and "##[" anywhere, and Azure Pipelines obeys "##vso[".
// The first character of such a command becomes \xNN.
char *printable_in_log(const char *bytes);
// Whether the string starts with "##[" or "##vso[", the log commands that work anywhere in a line.
bool starts_log_command(const char *at);
