// Any text as MIR: every pass lists its sites and makes a candidate, and llc's complaints mend it.
#include "every_pass.h"
#include "format/mir/mir_editor.h"
#include "format/mir/read_back.h"
#include "format/mir/text.h"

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
  FREED_BY(editor_free) struct editor *editor = mir_editor_create(&command, &testcase.module);
  FREED_BY(list_free) struct list words = {0};
  mir_operations_in(text, "f", &words);
  free(editor->kind->list_own_names(editor, &testcase, &words));
  free(mir_mend_print(text, complaints[length % COUNT_OF(complaints)], &(const char *){NULL}));
  run_every_pass(editor, &testcase, &policy);
  return 0;
}
