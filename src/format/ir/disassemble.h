// Turns bitcode into text with the user's own llc, opt or clang, for when no library can read it.
#pragma once

#include "process/cancel.h"
#include "protocol/problem.h"
#include "support/text.h"
#include "syntax/command.h"

bool disassemble(const struct command *command, const struct text *bitcode,
                 const struct cancel *cancel, struct text *text, struct problem *problem);
