// Writes a matrix (see analysis/matrix.h) as a table for people, or as JSON for programs.
#pragma once

#include "analysis/matrix.h"

#include <jansson.h>

struct table_style;
extern const struct table_style table_in_markdown, table_in_terminal;

// Returns the sentence of matrix_summary(), the table with equal rows merged, and a list of the
// other failures. The columns line up in both styles, which differ only in escapes and emphasis.
char *matrix_table(const struct matrix *matrix, const struct table_style *style);
// Returns the sentence of matrix_summary(), and every cell with its command.
json_t *matrix_json(const struct matrix *matrix);
