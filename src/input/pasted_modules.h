// Finds the modules that a text holds among other lines, such as a log, a diff or a shell script.
// Which of them is meant is left for LLVM to show.
#pragma once

#include "support/list.h"

// Adds each run of IR that defines a function, unless `modules` has it already. The lines may all
// have a prefix, such as an indentation, a time stamp or the plus of a diff, which is taken off.
// Each module is preceded by as many newlines as keep the numbers of its lines.
void pasted_modules_add(const char *text, struct list *modules);
// Adds a module that starts at this place in the text. Takes ownership of `module`.
void pasted_module_add(const char *text, const char *start, char *module, struct list *modules);
