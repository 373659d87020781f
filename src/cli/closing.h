// What the user is told once a result is written.
#pragma once

#include "cli/opening.h"

void closing_print(const struct opening *opening, const struct reduction *reduction,
                   const char *path);
