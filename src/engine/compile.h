// Runs llc's code generation, or opt's passes, in this process.
//
// llc runs the IR verifier again just before instruction selection; the C API does not. But code
// generation leaves its IR in the module, so crash.c verifies that at the end and tells the driver,
// which then runs the verifier alone to learn what llc would have said.
#pragma once

#include "engine/parsed_module.h"

_Noreturn void compile_and_end(struct target *target, const struct parsed_module *parsed,
                               const struct compile_message *request);
// Compiles a small function, so that children find tables built and symbols bound.
void compile_warm_up(struct target *target, const char *triple, const char *gpu);
// Whether the target can run the -passes pipeline, if there is one.
bool compile_check_pipeline(const struct target *target, struct problem *problem);
// Prints llc's -mcpu=help on standard error.
void compile_list_gpus(const char *triple);

// For a module of the engine's own, which is known to compile.
char *compile_to_assembly(const struct target *target, const struct parsed_module *parsed);
