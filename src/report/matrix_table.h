// A matrix as people and programs read it.
#pragma once

#include "report/matrix.h"

#include <jansson.h>

struct table_style;
extern const struct table_style table_in_markdown, table_in_terminal;

// The sentence, the table with equal rows folded, and the other failures. Its columns line up, so
// the two forms differ only in their escapes.
char *matrix_table(const struct matrix *matrix, const struct table_style *style);
// The sentence, and every cell with its command.
json_t *matrix_json(const struct matrix *matrix);
