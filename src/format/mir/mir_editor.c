#include "format/mir/mir_editor.h"

#include "format/mir/module.h"
#include "format/mir/pass_table.h"
#include "format/mir/passes.h"
#include "format/mir/text.h"
#include "format/text_ir/text_editor.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// An edit changes the parsed module in place, so each candidate parses the current text anew.
struct mir_editor {
  struct editor base;
  uint32_t *weights[EDIT_COUNT]; // An entry is NULL until its pass has been listed.
  size_t counts[EDIT_COUNT];
};

static void edit_free(struct mir_edit *edit) {
  mir_free(&edit->module);
}

// An instruction weighs more than the filler that takes its place.
static struct module_facts measure(struct mir_edit *edit, const struct text *printed) {
  struct module_facts facts = {0};
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    if (function->is_gone)
      continue;
    facts.functions++;
    facts.size.code += 1 + function->blocks.count;
    FOR_MIR_CODE(instruction, function) {
      facts.instructions++;
      facts.size.code += mir_opcode_is_filler(instruction->opcode) ? 1 : 2;
    }
  }
  // An empty string weighs nothing, so that blanking inline assembly makes the module smaller.
  FOR_TOKENS(token, printed->data)
    facts.size.complexity += token_is(token, "\"\"") ? 0 : 1;
  // Each site of the pass `names` stands for names that are not regular yet. Only their count is
  // needed, not their weights.
  size_t names;
  free(mir_pass_list(edit, PASS_names, &names, NULL));
  facts.size.names = names;
  return facts;
}

static struct module_facts facts_of(const char *text) {
  FREED_BY(edit_free) struct mir_edit edit = {mir_read(text), .policy = &no_edit_policy};
  FREED_BY(text_free) struct text printed = mir_print(&edit.module);
  return measure(&edit, &printed);
}

// Returns the details of the IR section, corrected where MIR differs.
static struct text details_of(const char *text, const struct command *command) {
  FREED_BY(mir_free) struct mir_module module = mir_read(text);
  FREED_BY(text_free)
  struct text ir_details = plain_ir_details(module.ir.data ? module.ir.data : "", command);
  const char *architecture = flags_get(&command->flags, "march"), *all[DETAIL_COUNT];
  FREED char *bare_triple = xformat("%s--", architecture ? architecture : "");
  for (size_t i = 0; i < DETAIL_COUNT; i++)
    all[i] = module_detail(&ir_details, (enum module_detail)i);
  // If nothing names a triple, -march alone selects the target.
  if (architecture && !flags_get(&command->flags, "mtriple") && !strstr(text, "target triple"))
    all[DETAIL_TRIPLE] = bare_triple;
  // This keeps the analysis of source lines from running on MIR.
  all[DETAIL_HAS_LINES] = "";
  // Inline assembly with .include or .incbin may stand anywhere in MIR, so all the text is checked.
  all[DETAIL_INCLUDING_ASSEMBLY] = strcasestr(text, ".inc") ? text : "";
  return module_details_join(all);
}

// Adds the text if it may hold the user's words: inline assembly, an external symbol, a
// synchronization scope, or the name of an IR value or a stack object.
static void add_if_it_has_names(const char *text, struct list *words) {
  static const char *const marks[] = {"\"", "&", "<mcsymbol", "%ir", "%stack.*.*"};
  for (size_t i = 0; text && i < COUNT_OF(marks); i++) {
    FREED char *pattern = xformat("*%s*", marks[i]);
    if (matches_one_of((const char *[]){pattern}, 1, text) && strcmp(text, "&\"\"") != 0) {
      list_adopt_once(words, xstrdup(text));
      return;
    }
  }
}

static char *list_own_names(const struct editor *editor, const struct testcase *testcase,
                            struct list *words) {
  (void)editor;
  FREED_BY(edit_free)
  struct mir_edit edit = {mir_read(testcase->module.data), testcase, &no_edit_policy};
  // The labels of the pass `names` are the irregular names of functions, symbols and IR values. The
  // loop adds the other places where MIR can hold the user's words.
  free(mir_pass_list(&edit, PASS_names, &(size_t){0}, words));
  FOR_MIR_FUNCTIONS(function, &edit.module) {
    FOR_ITEMS(key, function->keys) {
      const char *name = mir_key_field(key, "name");
      if (name && strcmp(name, "''") != 0)
        list_adopt_once(words, xstrdup(name));
      add_if_it_has_names(strchr(key->head, '!') ? key->head : NULL, words);
    }
    FOR_MIR_BLOCKS(block, function)
      if (*block->ir_name)
        list_adopt_once(words, xstrdup(block->ir_name + 1));
    FOR_MIR_CODE(instruction, function) {
      add_if_it_has_names(instruction->memory, words);
      FOR_ITEMS(operand, instruction->operands) {
        add_if_it_has_names(operand->reg ? NULL : operand->text, words);
        if (mir_is_virtual(operand->reg) && !isdigit((unsigned char)operand->reg->name[1]))
          list_adopt_once(words, xstrdup(operand->reg->name));
      }
    }
  }
  return xstrdup(edit.module.ir.data ? edit.module.ir.data : "");
}

static void forget_listings(struct mir_editor *own) {
  for (size_t edit = 0; edit < EDIT_COUNT; edit++) {
    free(own->weights[edit]);
    own->weights[edit] = NULL;
  }
}

static bool load(struct editor *editor, const struct cancel *cancel, char **error) {
  (void)cancel, (void)error;
  forget_listings((struct mir_editor *)editor);
  return true;
}

static struct mir_edit begin_edit(const struct mir_editor *own) {
  return (struct mir_edit){mir_read(own->base.current->module.data), own->base.current,
                           own->base.policy};
}

static bool list(struct editor *editor, size_t pass, const uint32_t **weights, size_t *count) {
  struct mir_editor *own = (struct mir_editor *)editor;
  // Of the passes that the table lacks, only `reprint` has a site, and only until the module has
  // been printed.
  if (!own->weights[pass] && !mir_has_pass(pass)) {
    own->weights[pass] = xcalloc(1, sizeof(uint32_t));
    own->counts[pass] = pass == PASS_reprint && !own->base.current->is_printed;
  } else if (!own->weights[pass]) {
    FREED_BY(edit_free) struct mir_edit edit = begin_edit(own);
    own->weights[pass] = mir_pass_list(&edit, pass, &own->counts[pass], NULL);
  }
  *weights = own->weights[pass];
  *count = own->counts[pass];
  return true;
}

static void labels(struct editor *editor, size_t pass, struct list *all) {
  FREED_BY(edit_free) struct mir_edit edit = begin_edit((struct mir_editor *)editor);
  free(mir_pass_list(&edit, pass, &(size_t){0}, all));
}

static struct candidate make(struct editor *editor, const struct trial *trial,
                             const struct run_request *next_run) {
  (void)next_run;
  const struct mir_editor *own = (struct mir_editor *)editor;
  FREED_BY(edit_free) struct mir_edit edit = begin_edit(own);
  // A candidate that cannot be repaired keeps the current size, so it is rejected without a test.
  bool is_repaired = trial->pass == PASS_reprint || mir_pass_apply(&edit, trial);
  // If the pass `names` has already numbered the registers and blocks in order, number them again
  // as part of this edit. A separate step would cost another round of tests.
  if (is_repaired && own->base.current->is_printed && !own->base.current->facts.size.names &&
      own->base.policy->passes.has[PASS_names])
    is_repaired =
        mir_pass_apply(&edit, &(struct trial){.pass = PASS_names,
                                              .ranges = &(struct site_range){0, UINT32_MAX},
                                              .range_count = 1});
  // The tester drops a candidate that is not smaller than its bound, which is the current module. A
  // reprint need not shrink it, nor need a derivation, which is numbered from PASS_COUNT on and is
  // no step of the search.
  struct candidate candidate = {.testcase = {.module = mir_print(&edit.module),
                                             .is_printed = true,
                                             .is_edited_as_text = true,
                                             .command = own->base.current->command},
                                .has_bound =
                                    trial->pass < PASS_COUNT && trial->pass != PASS_reprint,
                                .bound = own->base.current->facts};
  candidate.testcase.facts =
      is_repaired ? measure(&edit, &candidate.testcase.module) : own->base.current->facts;
  return candidate;
}

static void free_editor(struct editor *editor) {
  forget_listings((struct mir_editor *)editor);
}

static bool print_input(struct editor *editor, const struct cancel *cancel, struct text *printed) {
  (void)cancel;
  *printed = text_copy(&editor->input.module);
  return true;
}

bool mir_editor_has_pass(size_t pass) {
  return pass == PASS_reprint || mir_has_pass(pass);
}

struct editor *mir_editor_create(const struct command *command, const struct text *input) {
  static const struct editor_kind kind = {.passes = pass_infos,
                                          .pass_count = PASS_COUNT,
                                          .has_pass = mir_editor_has_pass,
                                          .load = load,
                                          .list = list,
                                          .make = make,
                                          .size = editor_size_of_module,
                                          .free = free_editor,
                                          .labels = labels,
                                          .unchanged = editor_borrow_current,
                                          .print_input = print_input,
                                          .list_own_names = list_own_names};
  struct mir_editor *own = xcalloc(1, sizeof *own);
  editor_init(&own->base, &kind, command, input);
  own->base.input.is_edited_as_text = true;
  own->base.input.facts = facts_of(input->data);
  own->base.details = details_of(input->data, command);
  return &own->base;
}
