// Lists of llc or opt flags in their normal form: one word each, `-name` or `-name=value`.
// The optimization level is `-O2`, and its name is "O".
#pragma once

#include "support/list.h"

// The flag's value if it has this name, "" if it has no value; NULL for another flag.
const char *flag_value(const char *flag, const char *name);
// The flag's name, without dash or value.
char *flag_name(const char *flag);

// The value of the last flag with this name, or NULL.
const char *flags_get(const struct list *flags, const char *name);
// Whether a boolean flag is given and not switched off, as in -global-isel=0.
bool flags_enabled(const struct list *flags, const char *name);
// Replaces the flags of the same name, or appends.
void flags_set(struct list *flags, const char *flag);
void flags_set_value(struct list *flags, const char *name, const char *value);
void flags_remove(struct list *flags, const char *name);
bool flags_specify_triple(const struct list *flags);
// Adds those of every -mattr.
void flags_list_features(const struct list *flags, struct list *features);
// Makes these the only ones.
void flags_set_features(struct list *flags, const struct list *features);
