// What is reduced: a domain has passes, lists their sites in the current test case, and makes the
// candidate without some of them. All its functions are called from the search's one thread.
#pragma once

#include "testcase/candidate.h"

// The first member of each kind's own structure.
struct domain {
  const struct pass_info *passes;
  size_t pass_count; // at most PASS_COUNT, for which the statistics have room
  // The test case is borrowed until the next call.
  bool (*set_current)(struct domain *domain, const struct testcase *current, char **error);
  // False if the pass crashed. The weights last until the next test case.
  bool (*list)(struct domain *domain, size_t pass, const uint32_t **weights, size_t *count);
  // Starts to make it. Give it a bound, unless it is smaller by construction.
  struct candidate (*make)(struct domain *domain, const struct trial *trial, enum child_use use);
  // How much there is to reduce; the search starts over with coarse cuts when this drops.
  uint64_t (*size)(const struct testcase *testcase);
  void (*free)(struct domain *domain);

  // A domain of modules also lists and makes the derivations of protocol/passes.h. Once listed,
  // they may be made in any thread.
  void (*labels)(struct domain *domain, size_t edit,
                 struct list *labels); // of the sites just listed
  struct candidate (*unchanged)(struct domain *domain);
};

// For FREED_BY().
static inline void domain_free(struct domain **domain) {
  (*domain)->free(*domain);
}

// For a domain that only derives modules, and reduces none.
extern const struct edit_policy no_edit_policy;

// The `size` of every domain of modules.
uint64_t domain_size_of_module(const struct testcase *testcase);

// Lists the sites of a pass or a derivation, and returns their number. `labels` may be NULL.
size_t domain_count_sites(struct domain *domain, size_t edit, struct list *labels);
struct candidate domain_make_site(struct domain *domain, size_t edit, size_t site);

// The kinds, with plain_ir_domain.h, handover_domain.h and mir_domain.h. The module, edited in an
// engine; the session and the policy are borrowed, and a change of the policy holds from the next
// test case on.
struct domain *domain_of_ir(struct session *session, const struct edit_policy *policy);
// The command's flags, -mattr features and passes. The domain owns the commands of its candidates.
struct domain *domain_of_flags(void);
