// Formats text for a report. Untrusted bytes cannot act as Markdown, and paths of the user's
// machine can be removed.
#pragma once

#include "support/list.h"
#include "support/text.h"

// Returns Markdown that shows the bytes on one line as plain text.
char *prose_escape(const char *bytes);
// Returns Markdown that shows the bytes on one line as a code span.
char *prose_code(const char *bytes);
// Appends the bytes as a fenced code block that nothing inside it can close.
void prose_append_block(struct text *text, const char *language, const char *bytes);
// Returns the bytes as printable text, with spaces in the place of newlines and tabs.
char *prose_one_line(const char *bytes);
// Returns the text with each path cut down to its last component.
char *prose_without_paths(const char *bytes);

// Joins the words as an English list: "a", "a and b", or "a, b and c".
char *prose_join(const struct list *words, const char *conjunction);
// Adds the clause "OPENING a and b" to `clauses`, unless there are no words. Frees the words.
void prose_add_clause(struct list *clauses, const char *opening, struct list *words,
                      const char *conjunction);
