// Oracles in files, and the named ones; docs/oracles.md has the format.
#pragma once

#include "oracle/oracle.h"

// The argument of --oracle: the name of a file in `folder`, a path, or two or more words.
bool oracle_add(struct oracle *oracle, const char *argument, const char *folder, char **error);
// The text of an oracle file; `origin` names it in messages.
bool oracle_add_text(struct oracle *oracle, const char *text, size_t length, const char *origin,
                     char **error);
// The oracles in `folder`, sorted by name.
void oracle_list(const char *folder, struct list *names, struct list *descriptions);
