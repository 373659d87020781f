// Which releases and commands to try on an input, and in which order.
#pragma once

#include "domain/handover_domain.h"
#include "input/input.h"
#include "reduce/settings.h"

struct attempt {
  struct engine *engine; // NULL for a binary of the user's on its own
  const struct command *command;
  bool only_edits; // the engine does, and the user's binary compiles

  struct engine *compiling; // if another engine compiles than the one that edits; else NULL
  bool is_second_choice;    // only if the one before cannot read the input
  bool fails_otherwise;     // for the one who tries it to set
};

struct attempts {
  struct attempt *items;
  size_t count;
  const char *origin; // of the commands, or NULL if there are no flags
};

struct attempts attempts_plan(const struct settings *settings, const struct input *input);
// `binary` is the user's, or NULL.
struct compiler attempt_compiler(const struct attempt *attempt, const struct settings *settings,
                                 const char *binary);

// The release that the user has named, or NULL.
const char *attempts_asked_llvm(const struct settings *settings);
// The engines that may edit for the user's binary. Free the items.
struct editors attempts_editors(const struct settings *settings);
// Starts the engine of a named release, so that LLVM loads while the input is read.
void attempts_wake_engine(const struct settings *settings);
