// A program that is started before its input exists. Most of a short run of llc is spent loading
// LLVM, and that can happen while a core would be idle.
#pragma once

#include "pool/cancel.h"
#include "pool/program.h"

struct standby;

// The program's input, time limit and cancel are ignored. NULL if it cannot be set up.
struct standby *standby_start(const struct program *program);
// Gives it its standard input, once, and waits. False if it is not fit for the input, was used
// before, or did not end in time: then run the program in the usual way.
bool standby_run(struct standby *standby, const struct text *input, const struct cancel *cancel,
                 struct ending *ending);
// NULL is allowed.
void standby_free(struct standby *standby);
