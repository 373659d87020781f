// Which releases and commands to try on an input, and in which order.
#pragma once

#include "input/input.h"
#include "reduce/settings.h"

struct attempt {
  struct engine *engine;
  const struct command *command;
  bool fails_otherwise; // for the one who tries it to set
};

struct attempts {
  struct attempt *items;
  size_t count;
  const char *origin; // of the commands, or NULL if there are no flags
};

struct attempts choice_plan(const struct settings *settings, const struct input *input);

// The release that the user has named, or NULL.
const char *choice_asked_llvm(const struct settings *settings);
// Whether some engine answers to `name`; if not, the message lists those that exist.
bool choice_check_llvm(const struct engines *engines, const char *name, char **error);
// Starts the engine of a named release, so that LLVM loads while the input is read.
void choice_wake_engine(const struct settings *settings);

// What a real llc or opt says of itself.
char *choice_version_of(const char *program);
bool choice_program_knows(const char *program, const char *flag, const struct cancel *cancel);
