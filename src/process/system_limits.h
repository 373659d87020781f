// The limits that a shell, a container or a batch system puts on this process.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a file of this size may have been cut off.
bool system_limit_cuts_file(size_t bytes);
// How many more files can be opened, as far as it is worth counting.
size_t system_limit_free_descriptors(void);
// For a thread or descriptor that the program cannot do without: says so, and ends it.
_Noreturn void system_limit_give_up(const char *action, int error);
