// Writes the facts of one run as JSON, which docs/schemas/result.schema.json describes.
#pragma once

#include "report/json_values.h"
#include "report/run_facts.h"

json_t *json_of_run(const struct run_facts *facts);
json_t *json_of_failure(const struct failure *failure, bool is_anonymous);
// Writes the value to the path, and frees the value. The path "-" is standard output.
bool json_write_output(json_t *value, const char *path, char **error);
