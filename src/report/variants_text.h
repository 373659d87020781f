// Writes what the variants of a result have shown, as Markdown and as JSON. A variant is the result
// with one property changed; see analysis/variants.h.
#pragma once

#include "analysis/variants.h"

#include <jansson.h>

// Returns a Markdown list with one line for each property and original value. It is empty if
// nothing could be changed.
char *variants_markdown(const struct variants *variants);
json_t *variants_json(const struct variants *variants);
