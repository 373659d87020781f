// Compiles with a new process of a real llc or opt for each test.
#pragma once

#include "compiler/compiler.h"
#include "process/program.h"

// How such a process is run, but for its input. `arguments` gets what the program borrows.
struct program process_compiler_program(const struct compiler *compiler,
                                        const struct command *command,
                                        const struct compile_options *options,
                                        struct list *arguments);
