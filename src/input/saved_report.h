// The module and the command in a bug report, saved as Markdown or HTML.
#pragma once

#include "input/input.h"

// Whether the text has code blocks.
bool saved_report_is(const char *text);
// Fills in the module, the commands and the release. The message does not name the file.
bool saved_report_read(const char *text, struct input *input, char **error);
