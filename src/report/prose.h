// Putting other people's bytes into a report: as text only, and without this machine's paths.
#pragma once

#include "support/list.h"
#include "support/text.h"

// Markdown that shows these bytes on one line: as plain text, or as a code span.
char *prose_escape(const char *bytes);
char *prose_code(const char *bytes);
// A fenced block that nothing inside it can close.
void prose_append_block(struct text *text, const char *language, const char *bytes);
// For a comment in a lit test: one line in which neither lit nor FileCheck finds a directive.
char *prose_lit_comment(const char *bytes);
// Each path becomes its last component.
char *prose_without_paths(const char *bytes);

// "a", "a and b", "a, b and c".
char *prose_join(const struct list *words, const char *conjunction);
// Takes the word. False if the list had it already.
bool prose_add_once(struct list *words, char *word);
