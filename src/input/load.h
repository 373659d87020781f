// Loads a module, and the commands that came with it, from a file in any form that a crash arrives
// in. Any thread may call these functions.
#pragma once

#include "input/input.h"

// Loads the file into `input`. The path "-" means standard input. Error messages start with the
// path. Call input_free() even if loading fails.
bool input_load(const char *path, const struct input_options *options, struct input *input,
                char **error);
// Tells bitcode, IR and MIR apart, and takes the release from the module unless it is known.
void input_recognize_module(struct input *input);
// Makes one of the pasted modules the input's module.
void input_choose_module(struct input *input, size_t index);
// Puts the command, the failure and the release of a crash log in the place of the input's own.
bool input_apply_log(const char *log_path, struct input *input, char **error);
// Whether a file found in a folder is named like an input. The endings are .ll, .bc, .mir, .md,
// .sh, .html, .tar and .uncaptured, each perhaps followed by .gz.
bool has_input_ending(const char *path);
// Whether a regular file of any name starts as IR, MIR or bitcode does.
bool input_holds_module(const char *path);
// Returns the file's name without its folder and endings such as ".ll.gz", or "stdin" for "-".
char *input_stem(const char *path);
void input_free(struct input *input);
