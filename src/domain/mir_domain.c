#include "domain/mir_domain.h"

#include "domain/mir/pass_table.h"
#include "domain/plain_ir_domain.h"
#include "syntax/command_flags.h"
#include "syntax/mir_text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// An edit changes the module that it has listed, so each candidate reads the text anew.
struct mir_domain {
  struct domain base;
  const struct edit_policy *policy;
  const struct testcase *current;
  uint32_t *weights[EDIT_COUNT]; // NULL until it is listed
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
  FOR_TOKENS(token, printed->data)
    facts.size.complexity += token_is(token, "\"\"") ? 0 : 1;
  size_t names;
  free(mir_pass_list(edit, PASS_names, &names, NULL));
  facts.size.names = names;
  return facts;
}

struct module_facts mir_facts(const char *text) {
  FREED_BY(edit_free) struct mir_edit edit = {mir_read(text), .policy = &no_edit_policy};
  FREED_BY(text_free) struct text printed = mir_print(&edit.module);
  return measure(&edit, &printed);
}

struct text mir_details(const char *text, const struct command *command) {
  FREED_BY(mir_free) struct mir_module module = mir_read(text);
  FREED_BY(text_free)
  struct text of_ir = plain_ir_details(module.ir.data ? module.ir.data : "", command);
  const char *architecture = flags_get(&command->flags, "march"), *all[DETAIL_COUNT];
  FREED char *bare_triple = xformat("%s--", architecture ? architecture : "");
  for (size_t i = 0; i < DETAIL_COUNT; i++)
    all[i] = module_detail(&of_ir, (enum module_detail)i);
  if (architecture && !flags_get(&command->flags, "mtriple") && !strstr(text, "target triple"))
    all[DETAIL_TRIPLE] = bare_triple;
  all[DETAIL_HAS_LINES] = "";
  all[DETAIL_INCLUDING_ASSEMBLY] = strcasestr(text, ".inc") ? text : "";
  return module_details_join(all);
}

// Inline assembly, external symbols, scopes of the user's own, and what has kept its name.
static void add_words_of(const char *text, struct list *words) {
  static const char *const marks[] = {"\"", "&", "<mcsymbol", "%ir", "%stack.*.*"};
  for (size_t i = 0; text && i < COUNT_OF(marks); i++) {
    FREED char *pattern = xformat("*%s*", marks[i]);
    if (matches_one_of((const char *[]){pattern}, 1, text) && strcmp(text, "&\"\"") != 0) {
      list_adopt_once(words, xstrdup(text));
      return;
    }
  }
}

char *mir_list_own_words(const struct testcase *testcase, struct list *words) {
  FREED_BY(edit_free)
  struct mir_edit edit = {mir_read(testcase->module.data), testcase, &no_edit_policy};
  free(mir_pass_list(&edit, PASS_names, &(size_t){0}, words));
  FOR_MIR_FUNCTIONS(function, &edit.module) {
    FOR_ITEMS(key, function->keys) {
      const char *name = mir_key_field(key, "name");
      if (name && strcmp(name, "''") != 0)
        list_adopt_once(words, xstrdup(name));
      add_words_of(strchr(key->head, '!') ? key->head : NULL, words);
    }
    FOR_MIR_BLOCKS(block, function)
      if (*block->ir_name)
        list_adopt_once(words, xstrdup(block->ir_name + 1));
    FOR_MIR_CODE(instruction, function) {
      add_words_of(instruction->memory, words);
      FOR_ITEMS(operand, instruction->operands) {
        add_words_of(operand->reg ? NULL : operand->text, words);
        if (mir_is_virtual(operand->reg) && !isdigit((unsigned char)operand->reg->name[1]))
          list_adopt_once(words, xstrdup(operand->reg->name));
      }
    }
  }
  return xstrdup(edit.module.ir.data ? edit.module.ir.data : "");
}

static void forget_listings(struct mir_domain *own) {
  for (size_t edit = 0; edit < EDIT_COUNT; edit++) {
    free(own->weights[edit]);
    own->weights[edit] = NULL;
  }
}

static bool set_current(struct domain *domain, const struct testcase *current, char **error) {
  (void)error;
  forget_listings((struct mir_domain *)domain);
  ((struct mir_domain *)domain)->current = current;
  return true;
}

static struct mir_edit begin_edit(const struct mir_domain *own) {
  return (struct mir_edit){mir_read(own->current->module.data), own->current, own->policy};
}

static bool list(struct domain *domain, size_t pass, const uint32_t **weights, size_t *count) {
  struct mir_domain *own = (struct mir_domain *)domain;
  if (!own->weights[pass] && !mir_has_pass(pass)) {
    own->weights[pass] = xcalloc(1, sizeof(uint32_t));
    own->counts[pass] = pass == PASS_reprint && !own->current->is_printed;
  } else if (!own->weights[pass]) {
    FREED_BY(edit_free) struct mir_edit edit = begin_edit(own);
    own->weights[pass] = mir_pass_list(&edit, pass, &own->counts[pass], NULL);
  }
  *weights = own->weights[pass];
  *count = own->counts[pass];
  return true;
}

static void labels(struct domain *domain, size_t pass, struct list *all) {
  FREED_BY(edit_free) struct mir_edit edit = begin_edit((struct mir_domain *)domain);
  free(mir_pass_list(&edit, pass, &(size_t){0}, all));
}

static struct candidate make(struct domain *domain, const struct trial *trial, enum child_use use) {
  (void)use;
  const struct mir_domain *own = (struct mir_domain *)domain;
  FREED_BY(edit_free) struct mir_edit edit = begin_edit(own);
  // One that cannot be repaired is no smaller, which spares it a test.
  bool is_sound = trial->pass == PASS_reprint || mir_pass_apply(&edit, trial);
  // Names that are regular stay so. As a step of its own, that would cost another round of tests.
  if (is_sound && own->current->is_printed && !own->current->facts.size.names &&
      own->policy->passes.has[PASS_names])
    is_sound = mir_pass_apply(
        &edit, &(struct trial){.pass = PASS_names, &(struct site_range){0, UINT32_MAX}, 1});
  struct candidate candidate = {.testcase = {mir_print(&edit.module), .is_printed = true,
                                             .is_edited_as_text = true, own->current->command},
                                .has_bound =
                                    trial->pass < PASS_COUNT && trial->pass != PASS_reprint,
                                .bound = own->current->facts};
  candidate.testcase.facts =
      is_sound ? measure(&edit, &candidate.testcase.module) : own->current->facts;
  return candidate;
}

static struct candidate unchanged(struct domain *domain) {
  const struct testcase *current = ((struct mir_domain *)domain)->current;
  return candidate_of_module(current->command, &current->module);
}

static void free_domain(struct domain *domain) {
  forget_listings((struct mir_domain *)domain);
  free(domain);
}

struct domain *domain_of_mir(const struct edit_policy *policy) {
  struct mir_domain *own = xcalloc(1, sizeof *own);
  own->base =
      (struct domain){pass_infos,  PASS_COUNT, set_current, list, make, domain_size_of_module,
                      free_domain, labels,     unchanged};
  own->policy = policy;
  return &own->base;
}
