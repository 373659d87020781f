// Parses the body of one MIR function into blocks and instructions.
#pragma once

#include "format/mir/module.h"

// Parses a body in place: the text is cut into strings that the function then points to.
void mir_read_body(struct mir_module *module, struct mir_function *function, char *text);

// Cuts the next item off a comma-separated list, and returns it without the blanks around it.
// Returns NULL at the end of the list.
char *mir_next_item(char **rest);
