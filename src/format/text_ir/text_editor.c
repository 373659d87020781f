#include "format/text_ir/text_editor.h"

#include "format/text_ir/layout.h"
#include "format/text_ir/outline.h"
#include "format/text_ir/passes.h"
#include "format/text_ir/repair.h"
#include "syntax/command_flags.h"
#include "syntax/module_header.h"
#include "syntax/splice.h"
#include "syntax/token_weights.h"
#include "syntax/tokens.h"
#include "syntax/triple.h"

#include <string.h>

struct text_editor {
  struct editor base;
  struct plain_module module;
  struct plain_sites sites[EDIT_COUNT];
  uint32_t *weights[EDIT_COUNT]; // An entry is NULL until its pass has been listed.
};

// A floating-point literal weighs more than an argument, as the literal's spelling may be what
// keeps a library from reading the module.
enum { LITERAL_WEIGHT = 8 };

static struct module_facts measure(const struct text *laid_out) {
  FREED_BY(outline_free) struct outline outline = outline_read(laid_out->data);
  struct module_facts facts = {0};
  FOR_OUTLINE(line, &outline) {
    facts.functions += line->kind == LINE_DEFINITION;
    facts.instructions += line->kind == LINE_INSTRUCTION;
    struct token previous = {TOKEN_END, line->begin, line->begin};
    FOR_LINE_TOKENS(token, line->begin) {
      facts.size.complexity +=
          token_weight(token, previous) + LITERAL_WEIGHT * is_nontrivial_float_literal(token);
      previous = token;
    }
  }
  // Each site of the pass `names` is a name that is not regular yet.
  FREED_BY(plain_sites_free) struct plain_sites irregular = {0};
  plain_list_names(&(struct plain_module){.outline = outline}, &irregular);
  facts.size.code = facts.instructions;
  facts.size.names = irregular.count;
  return facts;
}

struct module_facts plain_ir_facts(const char *text) {
  FREED_BY(text_free) struct text laid_out = layout_module(text);
  return measure(&laid_out);
}

struct text plain_ir_details(const char *text, const struct command *command) {
  static const char attribute[] = "\"target-cpu\"=\"";
  FREED_BY(text_free) struct text laid_out = layout_module(text);
  FREED char *own_triple = module_header_read(laid_out.data).triple;
  const char *triple = flags_get(&command->flags, "mtriple"),
             *gpu = strstr(laid_out.data, attribute);
  gpu = gpu ? gpu + strlen(attribute) : "";
  FREED char *own_gpu = xstrndup(gpu, strcspn(gpu, "\""));
  const char *source = strstr(laid_out.data, "source_filename = \"");
  source = source ? strchr(source, '"') + 1 : "";
  FREED char *source_file = xstrndup(source, strcspn(source, "\""));
  // The details that need LLVM stay empty. If the text may hold .include or .incbin, all of it
  // counts as assembly, and is later searched for the files that it includes.
  const char *all[DETAIL_COUNT] = {
      [DETAIL_SOURCE_FILE] = source_file,
      [DETAIL_TRIPLE] = triple        ? triple
                        : *own_triple ? own_triple
                                      : DEFAULT_TRIPLE,
      [DETAIL_GPU] = own_gpu,
      [DETAIL_UNKNOWN_INTRINSICS] = "",
      [DETAIL_HAS_LINES] = strstr(laid_out.data, "!DILocation(") ? "yes" : "",
      [DETAIL_UNOPTIMIZED] = "",
      [DETAIL_INCLUDING_ASSEMBLY] = strcasestr(laid_out.data, ".inc") ? laid_out.data : ""};
  return module_details_join(all);
}

static void forget_module(struct text_editor *own) {
  for (size_t edit = 0; edit < EDIT_COUNT; edit++) {
    plain_sites_free(&own->sites[edit]);
    free(own->weights[edit]);
    own->weights[edit] = NULL;
  }
  plain_module_free(&own->module);
}

static bool load(struct editor *editor, const struct cancel *cancel, char **error) {
  (void)cancel, (void)error;
  struct text_editor *own = (struct text_editor *)editor;
  forget_module(own);
  own->module.testcase = editor->current;
  own->module.policy = editor->policy;
  own->module.text = layout_module(editor->current->module.data);
  own->module.outline = outline_read(own->module.text.data);
  return true;
}

static bool list(struct editor *editor, size_t edit, const uint32_t **weights, size_t *count) {
  struct text_editor *own = (struct text_editor *)editor;
  struct plain_sites *sites = &own->sites[edit];
  if (!own->weights[edit]) {
    plain_pass_list(&own->module, edit, sites);
    // The spare entry keeps the array from being empty, as NULL means that the pass is not listed.
    own->weights[edit] = xcalloc(sites->count + 1, sizeof(uint32_t));
    for (size_t i = 0; i < sites->count; i++)
      own->weights[edit][i] = sites->items[i].weight;
  }
  *weights = own->weights[edit];
  // `reprint` has one site until the module has been printed, and none afterwards.
  *count = edit == PASS_reprint ? !own->module.testcase->is_printed : plain_pass_count(edit, sites);
  return true;
}

static void labels(struct editor *editor, size_t edit, struct list *all) {
  const struct plain_sites *sites = &((struct text_editor *)editor)->sites[edit];
  for (size_t i = 0; i < sites->count && sites->items[i].label; i++)
    list_add(all, sites->items[i].label);
}

static struct candidate make(struct editor *editor, const struct trial *trial,
                             const struct run_request *next_run) {
  (void)next_run;
  const struct text_editor *own = (struct text_editor *)editor;
  const struct testcase *current = own->module.testcase;
  // A candidate must be smaller than the current module, which is its bound. A reprint need not be,
  // nor need a derivation, which is numbered from PASS_COUNT on and is no step of the search.
  struct candidate candidate = {
      .testcase = {.command = current->command, .is_printed = true, .is_edited_as_text = true},
      .has_bound = trial->pass < PASS_COUNT && trial->pass != PASS_reprint,
      .bound = current->facts};
  struct text *module = &candidate.testcase.module;
  FREED_ITEMS struct plain_sites chosen = plain_pass_choose(&own->sites[trial->pass], trial);
  struct splices splices = plain_pass_apply(&own->module, trial->pass, &chosen);
  splices_apply(&splices, own->module.text.data, module);
  if (trial->pass == PASS_reprint)
    drop_sole_labels(module);
  // A candidate that cannot be repaired keeps the current size, so it is rejected without a test.
  bool is_repaired = trial->pass == PASS_reprint ||
                     repair_module(module, own->module.policy->guards, /*outside=*/"");
  candidate.testcase.facts = is_repaired ? measure(module) : current->facts;
  return candidate;
}

static void free_editor(struct editor *editor) {
  forget_module((struct text_editor *)editor);
}

// The sites of the pass `names` are the names that are not regular. A second editor lists them, so
// that this one keeps its current module.
static char *list_own_names(const struct editor *editor, const struct testcase *result,
                            struct list *names) {
  (void)editor;
  FREED_BY(editor_free) struct editor *reader = text_editor_create();
  editor_set_current(reader, result, &no_edit_policy, /*cancel=*/NULL, /*error=*/NULL);
  editor_count_sites(reader, PASS_names, names);
  return xstrdup(result->module.data);
}

struct editor *text_editor_create(void) {
  static const struct editor_kind kind = {.passes = pass_infos,
                                          .pass_count = PASS_COUNT,
                                          .has_pass = plain_has_pass,
                                          .load = load,
                                          .list = list,
                                          .make = make,
                                          .size = editor_size_of_module,
                                          .free = free_editor,
                                          .labels = labels,
                                          .unchanged = editor_borrow_current,
                                          .list_own_names = list_own_names};
  struct text_editor *own = xcalloc(1, sizeof *own);
  own->base.kind = &kind;
  return &own->base;
}
