// Which of llc's and opt's flags a stranger's file may not use: those that load code, run
// programs, or read or write files.
#pragma once

#include "support/list.h"

// A flag in normal form without its unsafe parts, or NULL if nothing is left. Says in `notes` what
// went.
char *unsafe_flags_strip(const char *flag, struct list *notes);
// Says, once, that this word of a command is dropped.
void unsafe_flags_note(const char *word, const char *reason, struct list *notes);
