// From a module, a pass and a set of its sites to the next module.
#pragma once

#include "engine/passes/pass.h"
#include "engine/size.h"

// What a server holds, and its children inherit.
struct subject {
  struct target target;
  struct request settings; // the request that loaded the module
  struct unit unit;
  struct module_facts facts;
  struct sites sites[PASS_COUNT];
  uint64_t listed;
  bool keeps_use_order;
};

const struct sites *candidate_sites(struct subject *subject, enum pass_id pass);
void candidate_forget_sites(struct subject *subject);
// Replaces the subject's unit and facts with the candidate's. False if that is not valid IR.
bool candidate_make(struct subject *subject, enum pass_id pass, const struct site_range *ranges,
                    size_t range_count, char **error);
// Sets the subject's facts.
void candidate_measure(struct subject *subject);
