// Any text as IR that no library reads: every pass lists its sites, and makes candidates of them.
#include "domain/plain_ir_domain.h"
#include "every_pass.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const struct command command;
  struct edit_policy policy = {.passes = passes_with_any(COSMETIC)};
  FREED_BY(testcase_free) struct testcase testcase = {.command = &command};
  text_append(&testcase.module, (const char *)bytes, length);
  FREED_BY(text_free) struct text details = plain_ir_details(testcase.module.data, &command);
  FREED_BY(domain_free) struct domain *domain = domain_of_plain_ir(&policy);
  run_every_pass(domain, &testcase);
  return 0;
}
