// Runs llc's code generation, or opt's passes, in this process.
//
// llc runs the IR verifier again just before instruction selection; the C API does not. But code
// generation leaves its IR in the module, so crash.c verifies the module at the end and tells the
// driver if it is broken. To learn what llc would have said, the driver then runs the real llc, or
// asks the engine for a compile that stops at the verifier.
#pragma once

#include "engine/parsed_module.h"

// Compiles the module as llc or opt would, and reports the outcome through crash_end().
_Noreturn void compile_and_end(struct target *target, const struct parsed_module *parsed,
                               const struct compile_message *request);
// Compiles a small function, so that children forked later find LLVM's tables already built and its
// symbols already bound.
void compile_warm_up(struct target *target, const char *triple, const char *gpu);
// Whether the target can run the -passes pipeline, if there is one.
bool compile_check_pipeline(const struct target *target, struct problem *problem);
// Prints llc's -mcpu=help on standard error.
void compile_list_gpus(const char *triple);

// Compiles one of the engine's own sample modules, and returns the assembly. If LLVM reports an
// error, the process exits.
char *compile_to_assembly(const struct target *target, const struct parsed_module *parsed);
