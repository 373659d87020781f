// Writes a HIP program that repeats the launch of a miscompilation on a real GPU.
#pragma once

#include "execute/miscompilation.h"
#include "syntax/command.h"

char *hip_program(const struct miscompilation *found, const struct command *command);
