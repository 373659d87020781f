// The blocks and instructions of one MIR function.
#pragma once

#include "domain/mir/module.h"

// The text is cut into the strings that the function then points at.
void mir_read_body(struct mir_module *module, struct mir_function *function, char *text);

// Cuts the next piece off a list with commas, without the blanks around it. NULL at the end.
char *mir_next_item(char **rest);
