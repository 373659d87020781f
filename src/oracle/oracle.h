// The conditions that a user puts on a failure: named oracles, oracle files, words and patterns.
// Once built, an oracle may be asked from many threads.
#pragma once

#include "oracle/failure.h"
#include "support/list.h"

struct oracle;

// With no conditions, it accepts every failure.
struct oracle *oracle_create(void);
void oracle_free(struct oracle *oracle);

// The argument of --oracle: the name of a file in `folder`, a path, or two or more words.
bool oracle_add(struct oracle *oracle, const char *argument, const char *folder, char **error);
// The text of an oracle file; `origin` names it in messages.
bool oracle_add_text(struct oracle *oracle, const char *text, size_t length, const char *origin,
                     char **error);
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

// The oracles in `folder`, sorted by name.
void oracle_list(const char *folder, struct list *names, struct list *descriptions);
