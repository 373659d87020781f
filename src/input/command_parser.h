// Reads a command of llc or opt, as the user typed it or as a file holds it.
#pragma once

#include "syntax/command.h"

// Reads `[PROGRAM] FLAG...` as typed after "--".
bool command_from_user(const struct list *words, struct command *command, char **error);
// Reads `PROGRAM FLAG...` as found in an untrusted file. Never sets `command->binary`, and drops
// the flags that load code or read or write files, with a line in `notes`. Returns false if the
// program is not llc or opt.
bool command_from_file(const struct list *words, struct command *command, struct list *notes);
// Returns the words of `PROGRAM FLAG...` that name input files: those that are neither flags nor
// their values.
struct list command_input_files(const struct list *words);
// Whether a word names llc or opt: "llc", "opt-19", "build/bin/llc", "llc.exe".
bool command_is_tool(const char *word);
// Whether a word is a flag that is known to take the next word as its value, as -mcpu does.
bool command_flag_takes_value(const char *word);
