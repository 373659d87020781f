// Finds the dumps that -print-before and -print-after leave among a compiler's messages. A dump is
// a banner line followed by code.
#pragma once

#include <stdbool.h>

#define IR_DUMP_MARK "*** IR Dump "

// Returns the text of a banner from "Before" or "After" on, or NULL if the line is not a banner.
const char *ir_dump_banner(const char *line);
// Returns the first line from `line` on that is not part of a printed module. Sets `*defines` if a
// function is defined before that line.
const char *ir_dump_end(const char *line, bool *defines);
