// The keys of the journal's records. Each is a hash of all that the work depends on, so work is
// done again when any of that changes. Users' folders hold them: the recipes must never change.
#pragma once

#include "reduce/settings.h"

// The compiler, its flags, the limits of a test, and the oracle.
uint64_t key_of_judging(const struct settings *settings, const char *clang);
// Of finding how a file fails. 0, with a message, if the file cannot be read.
uint64_t key_of_examination(uint64_t judging, const char *path, const struct cancel *cancel,
                            char **error);
// `corrected_id` is NULL unless an earlier release would have filed the result under another id.
uint64_t key_of_reduction(uint64_t examination, const struct settings *settings,
                          const char *corrected_id);

// Of finding whether the input needs operations of these shapes.
uint64_t key_of_control(uint64_t examination, const struct list *shapes);
// Adds the file's content to the text of a key. False if it cannot be read.
bool key_add_content(struct text *key_text, const char *path, const struct cancel *cancel);
