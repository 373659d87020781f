// Removes the flags of llc and opt that an untrusted file may not use: those that load code, run
// programs, or read or write files.
#pragma once

#include "support/list.h"

// Returns the flag, which is in normal form, without its unsafe parts, or NULL if nothing is left.
// Adds a line to `notes` for each part that is dropped.
char *unsafe_flags_strip(const char *flag, struct list *notes);
// Adds a note that this word of a command is dropped, unless `notes` already has that note or is
// full.
void unsafe_flags_note(const char *word, const char *reason, struct list *notes);
