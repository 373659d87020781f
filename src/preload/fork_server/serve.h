// Turns the user's own llc or opt into a fork server. The driver preloads one of two libraries into
// processes that the driver starts. Each stops the program at a point of its own, with LLVM loaded
// and its flags parsed, and forks there for each test; see protocol/fork_call.h.
//
// The libraries allocate nothing on the heap, so that every child finds the heap as a new process
// would.
#pragma once

#include <stdbool.h>

#define INTERPOSED __attribute__((visibility("default")))

// Whether this process is the compiler that the driver has started, and can be forked.
bool may_serve(void);
// Serves the driver's calls. The function returns only in the forked children, whose standard input
// has the module.
void serve(void);
