// Writes the summaries of a triage, for programs, people and CI. The summary files hold neither a
// time nor the name of the output folder, so the same work gives the same bytes however it was
// shared out. Inputs that have not been examined yet are only counted.
#pragma once

#include "triage/batch.h"

// Appends the text of summary.json, which docs/schemas/summary.schema.json describes.
void summary_json(const struct batch *batch, struct text *text);
void summary_junit(const struct batch *batch, struct text *text);
void summary_markdown(const struct batch *batch, struct text *text);
// Appends the Markdown summary without its links, which would lead nowhere in a job summary of
// GitHub Actions.
void summary_for_job(const struct batch *batch, struct text *text);
// Appends workflow commands of GitHub Actions, one for each bug and for each file that was not
// judged.
void summary_annotations(const struct batch *batch, struct text *text);

// Returns a line such as "3 distinct failures (1 new) in 12 inputs (fails: 10, no-failure: 2)."
char *summary_totals(const struct batch *batch);
size_t summary_count_new(const struct batch *batch);
// Returns the bug's title, with the operations or places that set it apart from other bugs with the
// same signature.
char *bug_title(const struct bug *bug);
// Whether two different bugs are of one family, so that they differ only in type, operation or
// place.
bool bugs_are_related(const struct bug *one, const struct bug *other);
// Returns the name of the file in a bug's folder that the summaries point to, or "" for the folder.
const char *summary_linked_file(const struct batch *batch);
