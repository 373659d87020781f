// Finds the places in the source, each a file and a function, that have an error of the program,
// such as too much LDS. Such an error has the same signature wherever it is made. The places are
// therefore part of the bug's id, or else a known error would hide a new one elsewhere.
#pragma once

#include "triage/entry_pipeline.h"

// Whether a failure with this signature can be the program's fault.
bool signature_may_have_places(const char *signature, const char *kind);
// Returns "FILE: FUNCTION" for every function of the input that has its failure, sorted, and then
// the other failures that this one hides. There are no places for a bug of the compiler, or for an
// input that does not say which source it came from.
struct list places_find(struct entry_pipeline *input);
// Returns the id of the bug that has this signature at these places.
char *places_id(const char *signature_id, const struct list *places);
// Whether --known lists each of the entry's places, though perhaps under other ids.
bool places_are_known(const struct known *known, const struct entry *entry);
