// Reads oracle files, among them the named oracles that come with the program. docs/oracles.md
// describes the format.
#pragma once

#include "oracle/oracle.h"

// Adds the conditions that an argument of --oracle stands for. The argument is the name of an
// oracle in `folder`, a path, or two or more words to match.
bool oracle_add(struct oracle *oracle, const char *argument, const char *folder, char **error);
// Adds the conditions in the text of an oracle file. `origin` names the file in messages.
bool oracle_add_text(struct oracle *oracle, const char *text, size_t length, const char *origin,
                     char **error);
// Lists the names and the descriptions of the oracles in `folder`, sorted by name.
void oracle_list(const char *folder, struct list *names, struct list *descriptions);
