// Any text as IR that no library reads: every pass lists its sites, and makes candidates of them.
#include "domain/plain_ir_domain.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const struct command command;
  struct edit_policy policy = {.passes = passes_with_any(COSMETIC)};
  FREED_BY(testcase_free) struct testcase testcase = {.command = &command};
  text_append(&testcase.module, (const char *)bytes, length);
  FREED_BY(text_free) struct text details = plain_ir_details(testcase.module.data, &command);
  FREED_BY(domain_free) struct domain *domain = domain_of_plain_ir(&policy);
  domain->set_current(domain, &testcase, NULL);
  for (size_t edit = 0; edit < EDIT_COUNT; edit++) {
    const uint32_t *weights;
    size_t count;
    domain->list(domain, edit, &weights, &count);
    if (!count)
      continue;
    uint32_t first = (uint32_t)(length % count);
    struct site_range range = {
        first, pass_infos[edit % PASS_COUNT].mode == MODE_SETS ? (uint32_t)count : first + 1};
    FREED_BY(candidate_free)
    struct candidate candidate =
        domain->make(domain, &(struct trial){.pass = edit, &range, 1}, CHILD_FRESH);
  }
  return 0;
}
