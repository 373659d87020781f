// The conditions that a user puts on a failure: named oracles, oracle files, words and patterns.
// Once built, an oracle may be asked from many threads.
#pragma once

#include "diagnostics/failure.h"
#include "support/list.h"

struct oracle;

// With no conditions, it accepts every failure.
struct oracle *oracle_create(void);
void oracle_free(struct oracle *oracle);

// Names of kinds, parted by spaces or commas. The failure must be of one of them.
bool oracle_add_kinds(struct oracle *oracle, const char *names, char **error);
bool oracle_add_match(struct oracle *oracle, const char *words, char **error);
bool oracle_add_regex(struct oracle *oracle, const char *pattern, char **error);
bool oracle_add_reject(struct oracle *oracle, const char *pattern, char **error);

// NULL if all conditions hold; else the first that does not, in words that complete "the failure
// does not ...", such as `match the words "addrspace 1"`. The oracle owns the string.
const char *oracle_unmet(const struct oracle *oracle, const struct failure *failure,
                         const struct text *diagnostics);
// Whether a hang is the only kind of failure that can satisfy it.
bool oracle_asks_for_hang(const struct oracle *oracle);

// Adds each condition in words. Equal lists mean equal oracles.
void oracle_describe(const struct oracle *oracle, struct list *conditions);
