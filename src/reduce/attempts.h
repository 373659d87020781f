// Decides which toolchains and commands to try on an input, and in which order. An attempt is one
// such combination. Planning starts no process.
#pragma once

#include "input/input.h"
#include "reduce/settings.h"

struct attempt {
  struct toolchain *toolchain; // The toolchain that compiles.
  struct toolchain *editor;    // The release whose library edits, or NULL to edit the text.
  const struct command *command;
  bool is_second_choice; // This attempt is tried only if the one before it cannot read the input.
};

struct attempts {
  struct attempt *items;
  size_t count;
  const char *origin; // This says where the commands come from, or is NULL if there are no flags.
};

// Returns the attempts in the order in which to try them. The caller frees the items. `compiles` is
// false if only a script judges the candidates.
struct attempts attempts_plan(const struct compiler_choice *choice, const struct input *input,
                              bool compiles);
// Returns the releases whose libraries may edit for the user's program. The caller frees the items.
struct libraries attempts_editors(const struct compiler_choice *choice);

// Whether the user's program compiles every test itself, with no library in its place.
static inline bool attempt_runs_program(const struct attempt *attempt) {
  return !attempt->toolchain->library;
}
