#include "format/ir/handover_editor.h"

#include "format/ir/disassemble.h"
#include "format/ir/library_editor.h"
#include "format/text_ir/layout.h"
#include "format/text_ir/repair.h"
#include "format/text_ir/text_editor.h"

struct handover_editor {
  struct editor base;
  struct editor *text_editor, *library_editor, *active; // `active` is one of the other two.
  struct libraries successors;
  const struct cancel *cancel;

  // These members record the offer of the current text to the libraries.
  bool has_offered;
  struct text offered;      // This is the text, laid out and with its intrinsics declared.
  struct toolchain *reader; // This library has read the text. It is NULL if none could.
  struct session session;   // The library has read the text in this session.
};

static bool load(struct editor *editor, const struct cancel *cancel, char **error) {
  struct handover_editor *own = (struct handover_editor *)editor;
  // A test case that is not edited as text was printed by a library. The first such test case means
  // that the handover has been accepted, so that library edits from now on.
  bool is_text = editor->current->is_edited_as_text;
  if (!is_text && !editor->library) {
    library_editor_use(own->library_editor, own->reader);
    editor->library = own->reader;
  }
  // The last offer was of another text, so it has to be made again.
  session_close(&own->session);
  own->reader = NULL;
  own->has_offered = false;
  own->cancel = cancel;
  own->active = is_text ? own->text_editor : own->library_editor;
  return editor_set_current(own->active, editor->current, editor->policy, cancel, error);
}

// Looks for a library that can read the current text. Once a library has taken over, no other
// library is asked.
static void offer_to_libraries(struct handover_editor *own) {
  const struct toolchain *chosen = own->base.library;
  own->has_offered = true;
  text_free(&own->offered);
  own->offered = layout_module(own->base.current->module.data);
  declare_intrinsics(&own->offered);
  FOR_ITEMS(library, own->successors) {
    own->session = (struct session){.setup = library_editor_setup(own->library_editor, *library),
                                    .cancel = own->cancel};
    if ((!chosen || chosen == *library) &&
        session_load(&own->session, &(struct session_module){.bytes = own->offered}, NULL)) {
      own->reader = *library;
      return;
    }
    session_close(&own->session);
  }
}

// The handover to a library is the first site of `reprint`, before the text editor's own site.
static bool list(struct editor *editor, size_t pass, const uint32_t **weights, size_t *count) {
  static const uint32_t equal_weights[2];
  struct handover_editor *own = (struct handover_editor *)editor;
  bool ok = own->active->kind->list(own->active, pass, weights, count);
  if (pass == PASS_reprint && own->active == own->text_editor) {
    if (!own->has_offered)
      offer_to_libraries(own);
    *count += own->reader != NULL;
    *weights = equal_weights;
  }
  return ok;
}

static struct candidate make(struct editor *editor, const struct trial *trial,
                             const struct run_request *next_run) {
  struct handover_editor *own = (struct handover_editor *)editor;
  // The candidate of the handover is the offered text as the library prints it.
  if (trial->pass == PASS_reprint && own->reader && trial_has_site(trial, 0))
    return candidate_of_edit(editor->current->command, &own->session, trial, /*next_run=*/NULL);
  return own->active->kind->make(own->active, trial, next_run);
}

static void free_editor(struct editor *editor) {
  struct handover_editor *own = (struct handover_editor *)editor;
  session_close(&own->session);
  text_free(&own->offered);
  free(own->successors.items);
  editor_free(&own->text_editor);
  editor_free(&own->library_editor);
}

static void labels(struct editor *editor, size_t pass, struct list *all) {
  struct editor *active = ((struct handover_editor *)editor)->active;
  active->kind->labels(active, pass, all);
}

static struct candidate unchanged(struct editor *editor) {
  struct handover_editor *own = (struct handover_editor *)editor;
  return own->active == own->library_editor ? own->active->kind->unchanged(own->active)
                                            : editor_borrow_current(editor);
}

static bool print_input(struct editor *editor, const struct cancel *cancel, struct text *printed) {
  (void)cancel;
  *printed = layout_module(editor->input.module.data);
  return true;
}

static char *list_own_names(const struct editor *editor, const struct testcase *result,
                            struct list *names) {
  const struct handover_editor *own = (const struct handover_editor *)editor;
  // The editor that has printed the result knows which of its names are regular.
  const struct editor *printer = result->is_edited_as_text ? own->text_editor : own->library_editor;
  return printer->kind->list_own_names(printer, result, names);
}

static bool convert(const struct editor *editor, const struct text *module, enum encoding encoding,
                    const struct cancel *cancel, struct text *converted) {
  return editor_convert(((const struct handover_editor *)editor)->library_editor, module, encoding,
                        cancel, converted);
}

static void stop_processes(struct editor *editor) {
  editor_stop_processes(((struct handover_editor *)editor)->library_editor);
}

struct editor *handover_editor_open(const struct open_request *request, struct problem *problem) {
  static const struct editor_kind kind = {.passes = pass_infos,
                                          .pass_count = PASS_COUNT,
                                          .has_pass = engine_has_pass,
                                          .load = load,
                                          .list = list,
                                          .make = make,
                                          .size = editor_size_of_module,
                                          .free = free_editor,
                                          .labels = labels,
                                          .unchanged = unchanged,
                                          .print_input = print_input,
                                          .list_own_names = list_own_names,
                                          .convert = convert,
                                          .stop_processes = stop_processes};
  struct text disassembly = {0};
  if (request->is_bitcode && request->needs_text &&
      !disassemble(request->command, request->module, request->cancel, &disassembly, problem))
    return NULL;
  struct handover_editor *own = xcalloc(1, sizeof *own);
  struct editor *editor = &own->base;
  editor_init(editor, &kind, request->command, request->module);
  own->active = own->text_editor = text_editor_create();
  own->library_editor = library_editor_create(request);
  FOR_ITEMS(library, request->successors)
    ARRAY_PUSH(own->successors, *library);
  if (disassembly.length)
    editor_replace_input(editor, disassembly);
  // Only text can be measured here. Bitcode whose text is not needed stays as it is, so nothing is
  // known about it and the toolchain has to find its triple.
  if (!request->is_bitcode || request->needs_text) {
    editor->input.is_edited_as_text = true;
    editor->input.facts = plain_ir_facts(editor->input.module.data);
    editor->details = plain_ir_details(editor->input.module.data, request->command);
  }
  return editor;
}
