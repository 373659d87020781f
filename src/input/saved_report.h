// Finds the module and the commands in a bug report that was saved as Markdown or HTML.
#pragma once

#include "input/input.h"

// Whether the text has Markdown code fences, or is an HTML page.
bool text_is_saved_report(const char *text);
// Fills in the input's pasted modules and its other facts. The error message does not name the
// file.
bool saved_report_read(const char *text, struct input *input, char **error);
// Fills in the commands, the quoted failure and the release from the text round the input's pasted
// modules. The sources of commands are tried from the most to the least reliable.
void pasted_text_read_facts(const char *text, struct input *input);
