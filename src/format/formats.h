// Lists the formats, and finds the format of a text or of a command. A new format gets a folder
// beside ir/ and mir/, and a row in formats.c.
#pragma once

#include "format/format.h"

enum { FORMAT_COUNT = 2 };
// IR comes first.
extern const struct format *const formats[FORMAT_COUNT];

const struct format *format_of_text(const char *text);
// Returns the format of the files that the command reads.
const struct format *format_of(const struct command *command);
