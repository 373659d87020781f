#include "domain/plain_ir_domain.h"

#include "domain/plain_ir/layout.h"
#include "domain/plain_ir/passes.h"
#include "domain/plain_ir/repair.h"
#include "syntax/command_flags.h"
#include "syntax/module_header.h"
#include "syntax/token_weights.h"
#include "syntax/triple.h"

#include <string.h>

static const struct {
  plain_list *list;
  plain_apply *apply;
  bool is_whole; // all that it lists is one site
} plain_passes[EDIT_COUNT] = {
    [PASS_focus] = {.list = plain_list_focus, plain_keep_alone},
    [PASS_debug_info] = {.list = plain_list_debug_info, .is_whole = true},
    [PASS_functions] = {.list = plain_list_functions, plain_declare},
    [PASS_tidy] = {.is_whole = true},
    [PASS_flatten] = {.list = plain_list_flatten, plain_flatten},
    [PASS_cuts] = {.list = plain_list_cuts},
    [PASS_conventions] = {.list = plain_list_conventions},
    [PASS_forward] = {.list = plain_list_forward},
    [PASS_branches] = {.list = plain_list_branches},
    [PASS_exits] = {.list = plain_list_exits},
    [PASS_globals] = {.list = plain_list_globals},
    [PASS_returns] = {.list = plain_list_returns, plain_return},
    [PASS_arguments] = {.list = plain_list_arguments},
    [PASS_initializers] = {.list = plain_list_initializers},
    [PASS_attributes] = {.list = plain_list_attributes},
    [PASS_header] = {.list = plain_list_header},
    [PASS_metadata] = {.list = plain_list_metadata},
    [PASS_linkage] = {.list = plain_list_linkage},
    [PASS_flags] = {.list = plain_list_flags},
    [PASS_alignments] = {.list = plain_list_alignments},
    [PASS_constants] = {.list = plain_list_constants},
    [PASS_expressions] = {.list = plain_list_expressions},
    [PASS_names] = {.list = plain_list_names},
    [DERIVE_FUNCTION_ALONE] = {.list = plain_list_functions, plain_keep_alone},
    [DERIVE_WITHOUT_OPERATIONS] = {.list = plain_list_operations, plain_cut_keeping_inputs},
};

struct plain_domain {
  struct domain base;
  struct plain_module module;
  struct plain_sites sites[EDIT_COUNT];
  uint32_t *weights[EDIT_COUNT]; // NULL until it is listed
};

static void sites_free(struct plain_sites *sites) {
  for (size_t i = 0; i < sites->count; i++) {
    free(sites->items[i].replacement);
    free(sites->items[i].label);
  }
  free(sites->items);
  *sites = (struct plain_sites){0};
}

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
  FREED_BY(sites_free) struct plain_sites irregular = {0};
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
    sites_free(&own->sites[edit]);
    free(own->weights[edit]);
    own->weights[edit] = NULL;
  }
  outline_free(&own->module.outline);
  text_free(&own->module.text);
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

static void list_tidy(const struct plain_module *module, struct plain_sites *sites) {
  for (size_t pass = 0; pass < PASS_COUNT; pass++)
    if (pass_infos[pass].properties & COSMETIC && module->policy->passes.has[pass] &&
        pass != PASS_names && plain_passes[pass].list)
      plain_passes[pass].list(module, sites);
}

static bool list(struct domain *domain, size_t edit, const uint32_t **weights, size_t *count) {
  struct plain_domain *own = (struct plain_domain *)domain;
  struct plain_sites *sites = &own->sites[edit];
  if (!own->weights[edit]) {
    plain_list *list_sites = edit == PASS_tidy ? list_tidy : plain_passes[edit].list;
    if (list_sites)
      list_sites(&own->module, sites);
    own->weights[edit] = xcalloc(sites->count + 1, sizeof(uint32_t));
    for (size_t i = 0; i < sites->count; i++)
      own->weights[edit][i] = sites->items[i].weight;
  }
  *weights = own->weights[edit];
  *count = edit == PASS_reprint          ? !own->module.testcase->is_printed
           : plain_passes[edit].is_whole ? sites->count > 0
                                         : sites->count;
  return true;
}

static void labels(struct domain *domain, size_t edit, struct list *all) {
  const struct plain_sites *sites = &((struct plain_domain *)domain)->sites[edit];
  for (size_t i = 0; i < sites->count && sites->items[i].label; i++)
    list_add(all, sites->items[i].label);
}

static struct splices splices_of(const struct plain_domain *own, const struct trial *trial) {
  const struct plain_sites *all = &own->sites[trial->pass];
  FREED_ITEMS struct plain_sites chosen = {0};
  for (size_t r = 0; r < trial->range_count; r++) {
    size_t end = plain_passes[trial->pass].is_whole ? all->count : trial->ranges[r].end;
    for (size_t i = trial->ranges[r].begin; i < end && i < all->count; i++)
      ARRAY_PUSH(chosen, all->items[i]);
  }
  struct splices splices = {0};
  if (trial->pass == PASS_names || trial->pass == PASS_forward) {
    plain_substitute(&own->module, &chosen, &splices);
    return splices;
  }
  FOR_ITEMS(site, chosen) {
    if (plain_passes[trial->pass].apply)
      plain_passes[trial->pass].apply(&own->module, site, &splices);
    else
      splices_add(&splices, site->begin, site->end,
                  site->replacement ? xstrdup(site->replacement) : NULL);
  }
  return splices;
}

static struct candidate make(struct domain *domain, const struct trial *trial, enum child_use use) {
  (void)use;
  const struct plain_domain *own = (struct plain_domain *)domain;
  const struct testcase *current = own->module.testcase;
  struct candidate candidate = {
      .testcase = {.command = current->command, .is_printed = true, .is_plain_text = true},
      .has_bound = trial->pass < PASS_COUNT && trial->pass != PASS_reprint,
      .bound = current->facts};
  struct text *module = &candidate.testcase.module;
  struct splices splices = splices_of(own, trial);
  splices_apply(&splices, own->module.text.data, module);
  if (trial->pass == PASS_reprint)
    drop_sole_labels(module);
  // One that cannot be repaired is no smaller, which spares it a test.
  bool is_sound = trial->pass == PASS_reprint || repair_module(module, own->module.policy->guards);
  candidate.testcase.facts = is_sound ? measure(module) : current->facts;
  return candidate;
}

static struct candidate unchanged(struct domain *domain) {
  const struct testcase *current = ((struct plain_domain *)domain)->module.testcase;
  return candidate_of_module(current->command, &current->module);
}

static uint64_t size(const struct testcase *testcase) {
  return testcase->facts.instructions;
}

static void free_domain(struct domain *domain) {
  forget_module((struct plain_domain *)domain);
  free(domain);
}

struct domain *domain_of_plain_ir(const struct edit_policy *policy) {
  struct plain_domain *own = xcalloc(1, sizeof *own);
  own->base = (struct domain){pass_infos, PASS_COUNT,  set_current, list,     make,
                              size,       free_domain, labels,      unchanged};
  own->module.policy = policy;
  return &own->base;
}
