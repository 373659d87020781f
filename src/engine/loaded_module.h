// The state that a fork server holds and its children inherit: a parsed module, its target, the
// settings that say which edits are allowed, and the sites of each pass.
#pragma once

#include "engine/passes/pass.h"

struct loaded_module {
  struct target target;
  struct edit_settings settings;
  struct parsed_module parsed;
  struct module_facts facts;
  struct sites sites[EDIT_COUNT]; // Each pass or derivation lists its sites on first use.
  bool is_listed[EDIT_COUNT];
};

// Sets which edits are allowed. `clues` is empty, or holds the failure's function, operation and
// subject, as in MESSAGE_SET_POLICY. Those strings must outlive the loaded module.
void loaded_module_set_policy(struct loaded_module *loaded, const struct edit_policy *policy,
                              const struct list *clues);
// Parses the module and sets its facts. The user's own input is also verified. If an engine has
// printed `bytes`, they must outlive the loaded module.
bool loaded_module_read(struct loaded_module *loaded, const struct text *bytes,
                        const struct load_message *load, struct problem *problem);
// Returns the sites of `edit`, which is a pass or a derivation. A pass that needs printed text has
// no sites in the user's own input.
const struct sites *loaded_module_sites(struct loaded_module *loaded, unsigned edit);
// Returns an edit of the loaded module, on which edit_start() has not been called yet.
struct edit loaded_module_edit(struct loaded_module *loaded);
