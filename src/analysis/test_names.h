// Names the function of a lit test for what it tests, as LLVM's own tests do.
#pragma once

#include "format/format.h"

// Returns a name such as "sin_f64" or "g_phi". The name comes from the operations in the IR or MIR
// of the function, or of the whole module if `function` is "".
char *test_name(const struct format *format, const char *module, const char *function,
                const struct failure *failure);

// Returns the lines of IR whose operations say most about the failure, which are those that
// test_name() is made of.
struct list test_lines_under_test(const char *module, const struct failure *failure);

// Turns words into an identifier, such as "addrspace(3)" into "addrspace_3".
char *test_name_of_words(const char *words);
