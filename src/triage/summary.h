// The outcome of a triage, for programs, people and CI. None holds a time or the name of the output
// folder, so the same work gives the same bytes however it was shared out. Inputs that have not
// been examined yet are only counted.
#pragma once

#include "triage/batch.h"

// docs/schemas/summary.schema.json describes it.
void summary_json(const struct batch *batch, struct text *text);
void summary_junit(const struct batch *batch, struct text *text);
void summary_markdown(const struct batch *batch, struct text *text);
// The same without links, which would lead nowhere in a job summary of GitHub Actions.
void summary_for_job(const struct batch *batch, struct text *text);
// Workflow commands of GitHub Actions, one for each bug and for each file that was not judged.
void summary_annotations(const struct batch *batch, struct text *text);

// "12 inputs: 10 fails, 2 no-failure. 3 distinct failures, 1 new."
char *summary_totals(const struct batch *batch);
size_t summary_count_new(const struct batch *batch);
// The title, with the operations that set it apart from others of a weak signature, and
// a remark if only its id is new.
char *bug_title(const struct bug *bug);
bool bugs_are_related(const struct bug *one, const struct bug *other);
