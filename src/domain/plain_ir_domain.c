#include "domain/plain_ir_domain.h"

#include "domain/plain_ir/layout.h"
#include "domain/plain_ir/passes.h"
#include "domain/plain_ir/repair.h"
#include "syntax/command_flags.h"
#include "syntax/module_header.h"
#include "syntax/token_weights.h"
#include "syntax/triple.h"

#include <string.h>

struct plain_domain {
  struct domain base;
  struct plain_module module;
  struct plain_sites sites[EDIT_COUNT];
  uint32_t *weights[EDIT_COUNT]; // NULL until it is listed
};

// More than an argument weighs, as it may be what keeps a library from reading the module.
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
          token_weight(token, previous) + LITERAL_WEIGHT * is_floating_literal(token);
      previous = token;
    }
  }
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
  const char *all[DETAIL_COUNT] = {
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

static void forget_module(struct plain_domain *own) {
  for (size_t edit = 0; edit < EDIT_COUNT; edit++) {
    plain_sites_free(&own->sites[edit]);
    free(own->weights[edit]);
    own->weights[edit] = NULL;
  }
  plain_module_free(&own->module);
}

static bool set_current(struct domain *domain, const struct testcase *current, char **error) {
  (void)error;
  struct plain_domain *own = (struct plain_domain *)domain;
  forget_module(own);
  own->module.testcase = current;
  own->module.text = layout_module(current->module.data);
  own->module.outline = outline_read(own->module.text.data);
  return true;
}

static bool list(struct domain *domain, size_t edit, const uint32_t **weights, size_t *count) {
  struct plain_domain *own = (struct plain_domain *)domain;
  struct plain_sites *sites = &own->sites[edit];
  if (!own->weights[edit]) {
    plain_pass_list(&own->module, edit, sites);
    own->weights[edit] = xcalloc(sites->count + 1, sizeof(uint32_t));
    for (size_t i = 0; i < sites->count; i++)
      own->weights[edit][i] = sites->items[i].weight;
  }
  *weights = own->weights[edit];
  *count = edit == PASS_reprint ? !own->module.testcase->is_printed : plain_pass_count(edit, sites);
  return true;
}

static void labels(struct domain *domain, size_t edit, struct list *all) {
  const struct plain_sites *sites = &((struct plain_domain *)domain)->sites[edit];
  for (size_t i = 0; i < sites->count && sites->items[i].label; i++)
    list_add(all, sites->items[i].label);
}

static struct candidate make(struct domain *domain, const struct trial *trial, enum child_use use) {
  (void)use;
  const struct plain_domain *own = (struct plain_domain *)domain;
  const struct testcase *current = own->module.testcase;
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
  // One that cannot be repaired is no smaller, which spares it a test.
  bool is_sound =
      trial->pass == PASS_reprint || repair_module(module, own->module.policy->guards, "");
  candidate.testcase.facts = is_sound ? measure(module) : current->facts;
  return candidate;
}

static struct candidate unchanged(struct domain *domain) {
  const struct testcase *current = ((struct plain_domain *)domain)->module.testcase;
  return candidate_of_module(current->command, &current->module);
}

static void free_domain(struct domain *domain) {
  forget_module((struct plain_domain *)domain);
  free(domain);
}

struct domain *domain_of_plain_ir(const struct edit_policy *policy) {
  struct plain_domain *own = xcalloc(1, sizeof *own);
  own->base =
      (struct domain){pass_infos,  PASS_COUNT, set_current, list, make, domain_size_of_module,
                      free_domain, labels,     unchanged};
  own->module.policy = policy;
  return &own->base;
}
