// A compile command, as the user typed it or as a file holds it.
#pragma once

#include "support/list.h"

// Zero-initialized, it is llc with no flags.
struct command {
  bool is_opt;
  char *binary;      // a path that the user typed: that very program judges. Else NULL
  char *release;     // "19" from llc-19, else NULL
  struct list flags; // in the normal form of support/flags.h, without input file or -o
};

// Reads `[PROGRAM] FLAG...` as typed after "--".
bool command_from_user(const struct list *words, struct command *command, char **error);
// Reads `PROGRAM FLAG...` as found in a file. It never sets `binary`, and drops the flags that load
// code or read or write files, with a line in `notes`. False if the program is not llc or opt.
bool command_from_file(const struct list *words, struct command *command, struct list *notes);

// Whether a word names llc or opt: "llc", "opt-19", "build/bin/llc", "llc.exe".
bool command_is_tool(const char *word);
// Whether a word among the flags is the input file, and not the value of the flag before it.
bool command_is_file(const char *word);

// "llc" or "opt".
const char *command_tool(const struct command *command);
// "llc FLAG...", on one line, quoted so that both a shell and lit read each flag back as it is.
char *command_line(const struct command *command);
void command_copy(struct command *copy, const struct command *command);
void command_free(struct command *command);
