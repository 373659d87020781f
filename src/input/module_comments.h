// What the comments that open a module say of it.
#pragma once

#include "input/input.h"

// The lines by which `collect` tells of the build; module_comments_read() reads them back.
void module_comments_write(const struct build_facts *build, char mark, struct text *text);
// Also a GPU that is named there and nowhere else, for an input without commands.
void module_comments_read(const char *text, char mark, struct input *input);
