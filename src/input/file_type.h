// Tells from its content what a file holds. A file that cannot be reduced gets a refusal: a phrase
// to follow the file's name, which says what the file is and what the user should do.
#pragma once

#include "support/text.h"

// Returns the refusal for content that cannot be read as text, or NULL. The caller has already
// ruled out bitcode.
const char *file_type_refuse_binary(const struct text *content);
// Returns the refusal for text that is surely neither IR nor MIR, or NULL.
const char *file_type_refuse_text(const char *text);

// Whether the first line that is not blank or a comment is one that a module can start with.
bool file_type_starts_as_ir(const char *text);
// Whether any line opens a function's body.
bool file_type_defines_function(const char *text);
