// Lays out IR of any LLVM release so that it can be edited line by line.
#pragma once

#include "support/text.h"

// Returns the module with one statement on each line, without comments, and with code indented as
// LLVM prints it. Every value and block gets a name, because numbered values must be consecutive
// and an edit would leave gaps. A comma is dropped if an edit has removed the item beside it.
struct text layout_module(const char *text);

// Returns the prefix with which layout_module() turns this text's numbers into names, such as the
// "n" that makes %12 into %n12.
char *layout_number_prefix(const char *text);
