// Makes text for a test that lit and FileCheck will read: its RUN line, and comments and IR in
// which they find no directive by accident.
#pragma once

#include "syntax/command.h"

// Returns the command as "; RUN: llc FLAG... < %s", without a newline.
char *lit_run_line(const struct command *command);
// Returns the RUN line for a bug report, with each path cut down to its last component.
char *lit_public_run_line(const struct command *command);
// Whether lit or FileCheck may find a directive in this text.
bool lit_sees_directive(const char *text);
// Returns the bytes as one printable line for a comment. A space breaks up each directive.
char *lit_comment(const char *bytes);
// Returns a printed module with escapes in its strings and quotes around its labels wherever they
// could pass for a directive or a CI log command. LLVM reads the result as the same module.
char *lit_disarm(const char *module);
