// Looks up and sets the options that LLVM's libraries keep in global state, such as -global-isel
// and -amdgpu-*.
#pragma once

#include "protocol/problem.h"
#include "support/list.h"

// Whether one of LLVM's libraries has an option with this flag's name. The options that llc itself
// defines do not count.
bool library_has_option(const char *flag);
// Sets options from a command line, whose first word is a program's name. Returns false if LLVM
// rejects a value. Each option may be given only once in a process.
bool library_options_parse(const struct list *arguments, struct problem *problem);
void library_options_set(const char *flag);

// Returns the text that LLVM prints for -version.
char *library_options_version(void);
