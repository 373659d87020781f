// What -print-before and -print-after leave among a compiler's messages: a banner, and then code.
#pragma once

#include <stdbool.h>

#define IR_DUMP_MARK "*** IR Dump "

// The rest of a banner, from "Before" or "After" on; NULL for any other line.
const char *ir_dump_banner(const char *line);
// The first line from this one on that is no part of a printed module. Sets `*defines` if it passes
// a function's definition.
const char *ir_dump_end(const char *line, bool *defines);
