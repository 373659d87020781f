#include "domain/domain.h"

const struct edit_policy no_edit_policy;

size_t domain_count_sites(struct domain *domain, size_t edit, struct list *labels) {
  const uint32_t *weights;
  size_t count;
  if (domain->list(domain, edit, &weights, &count) && labels)
    domain->labels(domain, edit, labels);
  return count;
}

struct candidate domain_make_site(struct domain *domain, size_t edit, size_t site) {
  struct site_range range = {(uint32_t)site, (uint32_t)site + 1};
  return domain->make(domain, &(struct trial){.pass = edit, &range, 1}, CHILD_FRESH);
}

uint64_t domain_size_of_module(const struct testcase *testcase) {
  return testcase->facts.instructions;
}
