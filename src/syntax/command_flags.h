// Queries and edits lists of llc or opt flags in their normal form, in which each flag is one word:
// `-name` or `-name=value`. An optimization level is written `-O2`, and its name is "O".
#pragma once

#include "support/list.h"

// Returns the flag's value, or "" if it has none. Returns NULL if the flag has another name.
const char *flag_value(const char *flag, const char *name);
// Returns the flag's name, without dash or value.
char *flag_name(const char *flag);

// Returns the value of the last flag with this name, or NULL if there is no such flag.
const char *flags_get(const struct list *flags, const char *name);
// Whether a boolean flag is given and not switched off, as in -global-isel=0.
bool flags_enabled(const struct list *flags, const char *name);
// Puts the flag in the place of all flags of the same name, or appends it if there are none.
void flags_set(struct list *flags, const char *flag);
void flags_set_value(struct list *flags, const char *name, const char *value);
void flags_remove(struct list *flags, const char *name);
bool flags_specify_triple(const struct list *flags);
// Adds the target features of every -mattr flag to `features`.
void flags_list_features(const struct list *flags, struct list *features);
// Replaces all -mattr flags with one that lists these features, or with none if the list is empty.
void flags_set_features(struct list *flags, const struct list *features);
