// Holds what the interest of --wrong-code shares with those that ask whether another compilation of
// the same module is right.
#pragma once

#include "execute/miscompilation.h"
#include "interest/interest.h"

// Reads the module for the reference, which is the interpreter of IR. Flags of the command such as
// -enable-unsafe-fp-math count as fast-math flags of the module.
struct module *module_read_under(const char *text, const struct command *command);
// Judges the assembly that a compile of the module has written, on the miscompilation's launch.
// `is_target_stripped` says that the compile did not get the module's own GPU and features.
struct judgement wrong_code_judge(const struct miscompilation *known, const char *module,
                                  const struct command *command,
                                  const struct compilation *compilation, bool is_target_stripped);
