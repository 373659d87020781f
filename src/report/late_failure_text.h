// Tells in Markdown which machine pass is at fault for a failure, and why a report has no test.mir.
#pragma once

#include "analysis/findings.h"

// Appends a paragraph on where the failure shows, and on which pass is guilty.
void late_failure_append(struct text *text, const struct late_failure *late);
// Appends the item of a list that says what test.mir is for, or why there is none.
void late_failure_append_test_note(struct text *text, const struct findings *findings);
