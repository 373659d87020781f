// From a file in any form that a crash arrives in, to a module and the commands that came with it.
// Safe in any thread.
#pragma once

#include "input/input.h"

// "-" is standard input. Messages start with the path. Call input_free() after a failure too.
bool input_load(const char *path, const struct input_options *options, struct input *input,
                char **error);
// Tells bitcode, IR and MIR apart, and takes the release from the module unless it is known.
void input_recognize_module(struct input *input);
// Puts the command and release of a crash log in the place of the input's own.
bool input_apply_log(const char *log_path, struct input *input, char **error);
// Whether a file met in a folder has a name like an input's: .ll .bc .mir .md .sh .html .tar,
// perhaps .gz.
bool input_is_likely(const char *path);
// Whether a regular file of any name starts as IR or bitcode does.
bool input_holds_module(const char *path);
// The file's name without folder and endings such as ".ll.gz"; "stdin" for "-".
char *input_stem(const char *path);
void input_free(struct input *input);
