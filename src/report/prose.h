// Putting other people's bytes into a report: as text only, and without this machine's paths.
#pragma once

#include "support/list.h"
#include "support/text.h"

// Markdown that shows these bytes on one line: as plain text, or as a code span.
char *prose_escape(const char *bytes);
char *prose_code(const char *bytes);
// A fenced block that nothing inside it can close.
void prose_append_block(struct text *text, const char *language, const char *bytes);
// Printable, and with spaces for line ends and tabs.
char *prose_one_line(const char *bytes);
// Each path becomes its last component.
char *prose_without_paths(const char *bytes);

// "a", "a and b", "a, b and c".
char *prose_join(const struct list *words, const char *conjunction);
// Adds "OPENING a and b", unless there are no words. Frees the words.
void prose_add_clause(struct list *clauses, const char *opening, struct list *words,
                      const char *conjunction);
