// Text for a file that lit and FileCheck will read: its RUN line, and nothing else that they would
// take for a directive.
#pragma once

#include "syntax/command.h"

// "; RUN: llc FLAG... < %s", without a newline.
char *lit_run_line(const struct command *command);
// The same for a report, in which each path becomes its last component.
char *lit_public_run_line(const struct command *command);
// Whether lit or FileCheck may find one in this text.
bool lit_sees_directive(const char *text);
// One line for a comment.
char *lit_comment(const char *bytes);
// A printed module with other spellings of its strings and labels. It reads back the same.
char *lit_disarm(const char *module);
