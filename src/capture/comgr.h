// Compiles inside a user's program, through hiprtc or comgr. No process shows them, so comgr is
// asked to keep its files and a log.
#pragma once

#include "support/list.h"

// Adds NAME=VALUE for each.
void comgr_add_variables(const char *folder, struct list *variables);
// Records each action of the log that has not succeeded, and removes comgr's files. `printed` is
// the end of the program's own messages, where a crash shows.
void comgr_record_failures(const char *folder, const char *printed);
