// Writes the explanation of a failure as JSON, which docs/schemas/result.schema.json describes.
#pragma once

#include "analysis/explanation.h"

#include <jansson.h>

json_t *explanation_json(const struct explanation *explanation);
