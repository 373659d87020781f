// Writes and reads the comments at the top of a module that describe the build it came from.
#pragma once

#include "input/input.h"

// Appends the comments in which `collect` records the build; module_comments_read() reads them
// back. `mark` is the character that starts a comment.
void module_comments_write(const struct build_facts *build, char mark, struct text *text);
// A crash that has left no module is recorded in a file with this ending, which holds only the
// comments.
#define UNCAPTURED_ENDING ".uncaptured"
// Whether the text is the record of a crash without a module. If so, reads the facts into `build`.
bool is_uncaptured_record(const char *text, struct build_facts *build);
// Reads the facts of the build into `input`. If the input has no command yet, also adds the
// commands that the comments hold, or else an llc command for a GPU that only the comments name.
void module_comments_read(const char *text, char mark, struct input *input);
