// Computes the keys of the journal's records. Each key is a hash of everything that a piece of work
// depends on, so the work is done again when any of that changes. Users' folders hold these keys,
// so the way in which they are computed must never change.
#pragma once

#include "reduce/settings.h"

// Returns a hash of what judges every input: the compiler, its flags, the limits of a test, and the
// oracle.
uint64_t key_of_test_settings(const struct settings *settings, const char *clang);
// Returns the key of finding out how a file fails. Returns 0 and sets `error` if the file cannot be
// read.
uint64_t key_of_examination(uint64_t judging, const char *path, const struct cancel *cancel,
                            char **error);
// Returns the key of reducing an input that is filed under `bug_id`. A journal may also hold keys
// that were made without an id, and a NULL `bug_id` gives those.
uint64_t key_of_reduction(uint64_t examination, const struct settings *settings,
                          const char *bug_id);

// Returns the key of testing whether the input's failure needs operations of these shapes.
uint64_t key_of_control(uint64_t examination, const struct list *shapes);
// Adds checksums of the file's content to the text of a key. Returns false if the file cannot be
// read.
bool key_add_content(struct text *key_text, const char *path, const struct cancel *cancel);
