// Finds the llc and opt commands in text that people or logs have written. In such text a form feed
// ends a line too, as that is what the tags of HTML become.
#pragma once

#include "input/input.h"

// Adds the commands that stand on a line of their own, after a prompt, between backticks or in a
// stack dump.
void commands_add_standalone(const char *text, struct input *input);
// Adds the commands of sentences such as "It fails with llc -mcpu=gfx900 -O0, but not ...".
void commands_add_from_sentences(const char *text, struct input *input);
// Adds the llc command that stands for each stack dump of lld or `clang -cc1`, and then one for the
// GPU, the level and the -mllvm flags of each command of clang or hipcc.
void commands_add_from_clang(const char *text, struct input *input);
// Adds the command that follows "Program arguments:" in a stack dump, and returns whether it is
// usable. A command of lld or `clang -cc1` is turned into the llc command that does the work of its
// back end.
bool commands_add_logged(const char *line, struct input *input);

// Returns the start of the next line, or the final NUL.
char *prose_line_after(const char *line);
// Returns the text after a shell prompt such as "$ " or "me@box:~/llvm$ ", or NULL if the line has
// no prompt.
const char *prose_after_prompt(const char *line);
