// Lays out IR so that it can be edited line by line, whatever release it is of.
#pragma once

#include "support/text.h"

// One statement on each line, without comments, and with code indented as LLVM prints it. Every
// value and block gets a name, as numbers must follow each other. A comma goes if what stood beside
// it has gone.
struct text layout_module(const char *text);

// What it puts before the numbers of this text.
char *layout_stem(const char *text);
