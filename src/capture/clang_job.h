// A `clang -cc1` of the user's own command that has failed. Unlike a reproducer's, its flags are
// trusted, and its files are all there.
#pragma once

#include "input/input.h"

// The flag that makes clang keep source lines in the IR, without debug information in the object.
extern const char keep_lines_flag[];

// Runs it again up to the back end, or up to the optimizer if it fails before. False if it has an
// ordinary error in the source; for a crash in the front end the input gets no module.
bool clang_job_extract(const char *clang, char *const *arguments, struct input *input);
