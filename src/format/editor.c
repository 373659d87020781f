#include "format/editor.h"

const struct edit_policy no_edit_policy;

void editor_init(struct editor *editor, const struct editor_kind *kind,
                 const struct command *command, const struct text *input) {
  editor->kind = kind;
  editor->input = (struct testcase){.module = *input, .command = command};
  editor->current = &editor->input;
  editor->policy = &no_edit_policy;
}

void editor_replace_input(struct editor *editor, struct text stand_in) {
  text_free(&editor->stand_in);
  editor->input.module = editor->stand_in = stand_in;
}

bool editor_set_current(struct editor *editor, const struct testcase *testcase,
                        const struct edit_policy *policy, const struct cancel *cancel,
                        char **error) {
  editor->current = testcase;
  editor->policy = policy;
  return editor->kind->load(editor, cancel, error);
}

size_t editor_count_sites(struct editor *editor, size_t pass, struct list *labels) {
  const uint32_t *weights;
  size_t count;
  if (editor->kind->list(editor, pass, &weights, &count) && labels)
    editor->kind->labels(editor, pass, labels);
  return count;
}

struct candidate editor_make_site(struct editor *editor, size_t pass, size_t site) {
  struct site_range range = {(uint32_t)site, (uint32_t)site + 1};
  struct trial trial = {.pass = pass, .ranges = &range, .range_count = 1};
  return editor->kind->make(editor, &trial, /*next_run=*/NULL);
}

bool editor_convert(const struct editor *editor, const struct text *module, enum encoding encoding,
                    const struct cancel *cancel, struct text *converted) {
  return editor->library && editor->kind->convert(editor, module, encoding, cancel, converted);
}

void editor_stop_processes(struct editor *editor) {
  if (editor->kind->stop_processes)
    editor->kind->stop_processes(editor);
}

void editor_free(struct editor **editor) {
  if (!*editor)
    return;
  (*editor)->kind->free(*editor);
  text_free(&(*editor)->stand_in);
  text_free(&(*editor)->details);
  free(*editor);
  *editor = NULL;
}

uint64_t editor_size_of_module(const struct testcase *testcase) {
  return testcase->facts.instructions;
}

struct candidate editor_borrow_current(struct editor *editor) {
  return candidate_of_module(editor->current->command, &editor->current->module);
}
