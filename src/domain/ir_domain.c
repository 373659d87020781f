#include "domain/domain.h"
#include "protocol/guards.h"

#include <stdlib.h>

struct ir_domain {
  struct domain base;
  struct session *session;
  const struct edit_policy *policy;
  const struct testcase *current;
  struct site_listing listings[EDIT_COUNT];
};

static bool set_current(struct domain *domain, const struct testcase *current, char **error) {
  struct ir_domain *own = (struct ir_domain *)domain;
  const struct failure *failure = &current->failure;
  struct session_module module = {
      current->module,
      {.is_printed = current->is_printed, .is_measured = true, .facts = current->facts},
      *own->policy,
      {(char *)testcase_function(current), current->has_failure ? failure->operation : "",
       current->has_failure ? failure->subject : ""}};
  FREED_BY(problem_free) struct problem problem = {0};
  own->current = current;
  bool ok = session_load(own->session, &module, &problem);
  if (!ok && !cancel_is_fired(own->session->cancel))
    *error = problem_describe(&problem, NULL);
  return ok;
}

static bool list(struct domain *domain, size_t pass, const uint32_t **weights, size_t *count) {
  struct ir_domain *own = (struct ir_domain *)domain;
  struct site_listing *listing = &own->listings[pass];
  bool ok = (pass < PASS_COUNT && pass_infos[pass].properties & ONLY_FOR_MIR) ||
            session_list(own->session, (unsigned)pass, listing);
  *weights = (const void *)listing->reply.data;
  *count = listing->count;
  return ok;
}

static struct candidate make(struct domain *domain, const struct trial *trial, enum child_use use) {
  struct ir_domain *own = (struct ir_domain *)domain;
  struct candidate candidate =
      candidate_of_edit(own->current->command, own->session, use, (unsigned)trial->pass,
                        trial->ranges, trial->range_count);
  candidate.has_bound =
      trial->pass < PASS_COUNT && trial->pass != PASS_reprint; // which has a site only once
  candidate.bound = own->current->facts;
  if (!(own->policy->guards & GUARD_MEANING))
    candidate.bound.invalid_accesses = UINT64_MAX;
  return candidate;
}

static void labels(struct domain *domain, size_t edit, struct list *all) {
  site_listing_labels(&((struct ir_domain *)domain)->listings[edit], all);
}

static struct candidate unchanged(struct domain *domain) {
  struct ir_domain *own = (struct ir_domain *)domain;
  return candidate_of_session(own->current->command, own->session);
}

static void free_domain(struct domain *domain) {
  struct ir_domain *own = (struct ir_domain *)domain;
  fork_server_close(&own->session->loaded); // its module is about to be freed
  for (size_t i = 0; i < EDIT_COUNT; i++)
    text_free(&own->listings[i].reply);
  free(own);
}

struct domain *domain_of_ir(struct session *session, const struct edit_policy *policy) {
  struct ir_domain *own = xcalloc(1, sizeof *own);
  own->base =
      (struct domain){pass_infos,  PASS_COUNT, set_current, list, make, domain_size_of_module,
                      free_domain, labels,     unchanged};
  own->session = session;
  own->policy = policy;
  return &own->base;
}
