// Any text as MIR: every pass lists its sites and makes a candidate, and llc's complaints mend it.
#include "domain/mir_domain.h"
#include "domain/mir_read_back.h"
#include "every_pass.h"
#include "syntax/operations.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const struct command command;
  static const char *const complaints[] = {"missing implicit register operand 'implicit $vcc'",
                                           "unknown machine instruction name 'nsz'",
                                           "use of undefined metadata"};
  struct edit_policy policy = {.passes = passes_with_any(0)};
  memset(policy.passes.has, true, sizeof policy.passes.has);
  FREED_BY(testcase_free) struct testcase testcase = {.command = &command};
  text_append(&testcase.module, (const char *)bytes, length);
  const char *text = testcase.module.data;
  testcase.has_failure = true;
  testcase.failure =
      (struct failure){.signature = xstrdup(""), .operation = xstrdup(length % 2 ? "PHI" : "COPY")};
  failure_complete(&testcase.failure);
  FREED_BY(text_free) struct text details = mir_details(text, &command);
  FREED_BY(list_free) struct list words = operations_in(text, "f");
  free(mir_list_own_words(&testcase, &words));
  free(mir_mend_print(text, complaints[length % COUNT_OF(complaints)], &(const char *){NULL}));
  FREED_BY(domain_free) struct domain *domain = domain_of_mir(&policy);
  run_every_pass(domain, &testcase);
  return 0;
}
