// Makes a link that opens a module in Compiler Explorer.
#pragma once

#include "analysis/shortest_command.h"

// Returns NULL if the site does not know the module's format, or if the link would be too long.
char *explorer_link(const struct shortest_command *shortest);
