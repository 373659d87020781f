// What the harnesses of the editors share.
#pragma once

#include "format/editor.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

// Lists the sites of each, and makes one candidate of them.
static inline void run_every_pass(struct editor *editor, const struct testcase *testcase,
                                  const struct edit_policy *policy) {
  editor_set_current(editor, testcase, policy, NULL, NULL);
  for (size_t edit = 0; edit < EDIT_COUNT; edit++) {
    const uint32_t *weights;
    size_t count;
    editor->kind->list(editor, edit, &weights, &count);
    if (!count)
      continue;
    uint32_t first = (uint32_t)(testcase->module.length % count);
    struct site_range range = {
        first, pass_infos[edit % PASS_COUNT].mode == MODE_SETS ? (uint32_t)count : first + 1};
    FREED_BY(candidate_free)
    struct candidate candidate =
        editor->kind->make(editor, &(struct trial){.pass = edit, &range, 1}, NULL);
  }
}
