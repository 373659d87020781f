// A link by lld, in which the optimizer and the back end run: the module that they saw, and the
// command that does without lld what they did.
#pragma once

#include "input/input.h"

// With the words of its response files, and without the program's name.
struct list lld_arguments(char *const *arguments);
// The llc command for these, as words. False if they name no AMD GPU.
bool lld_add_llc(const struct list *arguments, struct list *words);

// Runs the link again, with its output and its temporary files in a folder of ours. `directory` is
// where it runs, or NULL.
bool lld_extract(const char *lld, const struct list *arguments, const char *directory,
                 const struct cancel *cancel, struct input *input, char **error);
