// What a server holds, and its children inherit: a module, what may be done to it, and its sites.
#pragma once

#include "engine/passes/pass.h"

struct loaded_module {
  struct target target;
  struct edit_settings settings;
  struct parsed_module parsed;
  struct module_facts facts;
  struct sites sites[EDIT_COUNT];
  bool is_listed[EDIT_COUNT];
};

// `clues` is empty, or as in MESSAGE_SET_POLICY. Both functions keep the memory that they are
// given.
void loaded_module_set_policy(struct loaded_module *loaded, const struct edit_policy *policy,
                              const struct list *clues);
bool loaded_module_read(struct loaded_module *loaded, const struct text *bytes,
                        const struct load_message *load, struct problem *problem);
// `edit` is a pass or a derivation.
const struct sites *loaded_module_sites(struct loaded_module *loaded, unsigned edit);
// An edit of it that has not started yet.
struct edit loaded_module_edit(struct loaded_module *loaded);
