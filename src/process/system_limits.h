// The limits that a shell, a container or a batch system puts on this process.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a file of this size may have been cut off by the limit on file sizes.
bool system_limit_cuts_file(size_t bytes);
// Estimates how many more descriptors can be opened. Only the low descriptors are checked for being
// in use.
size_t system_limit_free_descriptors(void);
// Prints that the action has failed, and ends the program. Call this function for a thread or
// descriptor that the program cannot do without.
_Noreturn void system_limit_give_up(const char *action, int error);
