// Any text as IR that no library reads: every pass lists its sites, and makes candidates of them.
#include "every_pass.h"
#include "format/text_ir/text_editor.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const struct command command;
  struct edit_policy policy = {.passes = passes_with_any(COSMETIC)};
  FREED_BY(testcase_free) struct testcase testcase = {.command = &command};
  text_append(&testcase.module, (const char *)bytes, length);
  FREED_BY(text_free) struct text details = plain_ir_details(testcase.module.data, &command);
  FREED_BY(editor_free) struct editor *editor = text_editor_create();
  run_every_pass(editor, &testcase, &policy);
  return 0;
}
