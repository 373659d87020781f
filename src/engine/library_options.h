// The options that LLVM's libraries keep in global state, such as -global-isel and -amdgpu-*.
#pragma once

#include "protocol/problem.h"
#include "support/list.h"

// Whether some library has an option of this flag's name. llc's own options are not among them.
bool library_options_know(const char *flag);
// `arguments` starts with a program's name. Each option may be given once in a process.
bool library_options_parse(const struct list *arguments, struct problem *problem);
void library_options_set(const char *flag);

// What -version prints.
char *library_options_version(void);
