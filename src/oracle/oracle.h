// An oracle holds the conditions that a user puts on a failure: its kind, and the words and
// patterns in its diagnostics. Once built, an oracle may be asked from many threads.
#pragma once

#include "diagnostics/failure.h"
#include "support/list.h"

struct oracle;

// Returns an oracle without conditions, which accepts every failure.
struct oracle *oracle_create(void);
void oracle_free(struct oracle *oracle);

// Requires the failure to be of one of the kinds in `names`, which spaces or commas separate.
bool oracle_add_kinds(struct oracle *oracle, const char *names, char **error);
// Requires a line of the diagnostics to have these words; see word_match.h.
bool oracle_add_match(struct oracle *oracle, const char *words, char **error);
// Requires a line of the diagnostics to match the pattern.
bool oracle_add_regex(struct oracle *oracle, const char *pattern, char **error);
// Requires that no line of the diagnostics matches the pattern.
bool oracle_add_reject(struct oracle *oracle, const char *pattern, char **error);

// Returns NULL if all conditions hold. Otherwise returns the first unmet condition, in words that
// complete "the failure does not ...", such as `match the words "addrspace 1"`. The oracle owns the
// string.
const char *oracle_unmet(const struct oracle *oracle, const struct failure *failure,
                         const struct text *diagnostics);
// Whether a hang is the only kind of failure that can satisfy the oracle.
bool oracle_asks_for_hang(const struct oracle *oracle);

// Adds the wording of each condition to the list. Oracles with equal lists are equal.
void oracle_describe(const struct oracle *oracle, struct list *conditions);
