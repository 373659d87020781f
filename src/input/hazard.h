// Which of llc's and opt's flags a stranger's file may not use: those that load code, run
// programs, or read or write files.
#pragma once

#include "support/list.h"

// A flag in normal form without its hazards, or NULL if nothing is left. Says in `notes` what went.
char *hazard_strip(const char *flag, struct list *notes);
// Says, once, that this word of a command is dropped.
void hazard_note(const char *word, const char *reason, struct list *notes);
