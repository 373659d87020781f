// A real llc or opt that is started before its input exists. Most of a short run of llc is spent
// loading LLVM, and that can happen while a core would be idle.
#pragma once

#include "compiler/compiler.h"

struct standby;

// NULL if it cannot be set up, or the compiler is no process.
struct standby *standby_start(const struct compiler *compiler, const struct command *command,
                              const struct compile_options *options);
// A compiler whose first run takes that process, if the module is small and it ends soon. It must
// get the same command and options. Otherwise it runs as the compiler that was started.
struct compiler standby_compiler(struct standby *standby);
// NULL is allowed.
void standby_free(struct standby *standby);
