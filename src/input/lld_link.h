// lld runs the optimizer and the back end when it links bitcode. This file extracts the module that
// they saw, and makes the llc or opt command that repeats their work without lld.
#pragma once

#include "input/input.h"
#include "support/process_result.h"

// Returns lld's arguments with the words of its response files, which are looked for in `folder`.
struct list lld_arguments(char *const *arguments, const char *folder);
// Adds the words of the llc command for these arguments. Returns false if they name no AMD GPU.
bool lld_add_llc(const struct list *arguments, struct list *words);

struct lld_link {
  const char *lld;
  const struct list *arguments;
  const char *scratch; // A temporary folder for all files that the link writes.
  // Runs lld with these arguments. ThinLTO saves its modules beside the inputs, so either the
  // inputs are in `scratch`, or this function must redirect the saved modules there.
  struct process_result (*run)(const void *context, char *const *arguments, const char *scratch);
  const void *context;
};

// Runs the link again, and gives the input the module and the command.
bool lld_link_extract(const struct lld_link *link, struct input *input, char **error);
// Returns the paths in the folder that have this ending, the oldest file first.
struct list saved_modules(const char *folder, const char *ending);
