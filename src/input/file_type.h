// Tells by content what a file holds. A refusal is a phrase that says what it is and what to do.
#pragma once

#include "support/text.h"

// Why content that is not bitcode cannot be read as text, or NULL.
const char *file_type_refuse_binary(const struct text *content);
// Why text is surely not IR, or NULL.
const char *file_type_refuse_text(const char *text);

// Whether the first line that is not blank or a comment is one that a module can start with.
bool file_type_starts_as_ir(const char *text);
// Whether any line opens a function's body.
bool file_type_defines_function(const char *text);
