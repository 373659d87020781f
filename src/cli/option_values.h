// Parses the values of options. Each function reads one value, or says in `error` what is wrong
// with it.
#pragma once

#include "interest/interest.h"

bool value_count(const char *option, const char *value, size_t most, size_t *count, char **error);
bool value_seconds(const char *option, const char *value, double *seconds, char **error);
// Adds the passes of a comma-separated list to the set.
bool value_passes(const char *value, struct pass_set *passes, char **error);
bool value_shard(const char *value, size_t *shard, size_t *count, char **error);
bool value_script(const char *value, struct list *scripts, char **error);

// Parses the value of --worse, which is METRIC or METRIC=MARGIN.
bool value_worse(const char *value, struct worse_options *worse, char **error);
