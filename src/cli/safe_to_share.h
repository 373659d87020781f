// Ends a run with --anonymize by telling the user which of its files hold none of their names.
#pragma once

#include "cli/input_run.h"

// Reads the files back, and audits every word of them. `report` is the report's folder, or NULL.
// `json` is what --json will write.
void safe_to_share_print(const struct input_run *run, const char *result, const char *report,
                         const json_t *json);
