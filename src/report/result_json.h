// The facts of one run as JSON; docs/schemas/result.schema.json describes them.
#pragma once

#include "reduce/reduction.h"
#include "report/advice.h"
#include "syntax/debug_lines.h"

#include <jansson.h>

// All but `status` and `input_path` may be NULL.
struct run_facts {
  const char *status, *input_path, *message;
  const struct baseline *baseline;
  const struct reduction *reduction;
  const struct advice *advice;
  const struct source_places *source;
  const char *output_path;
  size_t output_bytes;
  double seconds, reading_seconds;
  bool is_anonymous; // leave out what could hold the input's names
};

json_t *json_of_run(const struct run_facts *facts);
json_t *json_of_failure(const struct failure *failure, bool is_anonymous);
// A string of any bytes; see support/printable.h.
json_t *json_of_bytes(const char *bytes);
json_t *json_of_list(const struct list *list);
// ["llc", FLAG...]
json_t *json_of_command(const struct command *command);
// Takes the value. "-" is standard output.
bool json_deliver(json_t *value, const char *path, char **error);
