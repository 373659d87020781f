// Pairs each pass over plain IR with the functions that list and apply its sites.
#include "format/text_ir/passes.h"

static const struct {
  plain_list *list;
  plain_apply *apply;
  bool is_one_site; // Everything that the pass lists counts as one site.
} plain_passes[EDIT_COUNT] = {
    [PASS_focus] = {.list = plain_list_focus, .apply = plain_keep_alone},
    [PASS_debug_info] = {.list = plain_list_debug_info, .is_one_site = true},
    [PASS_functions] = {.list = plain_list_functions, .apply = plain_declare},
    [PASS_tidy] = {.is_one_site = true},
    [PASS_flatten] = {.list = plain_list_flatten, .apply = plain_flatten},
    [PASS_cuts] = {.list = plain_list_cuts},
    [PASS_conventions] = {.list = plain_list_conventions},
    [PASS_forward] = {.list = plain_list_forward},
    [PASS_branches] = {.list = plain_list_branches},
    [PASS_exits] = {.list = plain_list_exits},
    [PASS_globals] = {.list = plain_list_globals},
    [PASS_returns] = {.list = plain_list_returns, .apply = plain_return},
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
    [DERIVE_FUNCTION_ALONE] = {.list = plain_list_functions, .apply = plain_keep_alone},
    [DERIVE_WITHOUT_OPERATIONS] = {.list = plain_list_operations,
                                   .apply = plain_cut_keeping_inputs},
};

void plain_sites_free(struct plain_sites *sites) {
  for (size_t i = 0; i < sites->count; i++) {
    free(sites->items[i].replacement);
    free(sites->items[i].label);
  }
  free(sites->items);
  *sites = (struct plain_sites){0};
}

void plain_module_free(struct plain_module *module) {
  outline_free(&module->outline);
  text_free(&module->text);
}

// Lists the sites of all the enabled cosmetic passes, except for `names`.
static void list_tidy(const struct plain_module *module, struct plain_sites *sites) {
  for (size_t pass = 0; pass < PASS_COUNT; pass++)
    if (pass_infos[pass].properties & COSMETIC && module->policy->passes.has[pass] &&
        pass != PASS_names && plain_passes[pass].list)
      plain_passes[pass].list(module, sites);
}

// `tidy` borrows the sites of other passes, and `reprint` edits nothing, so neither has a function
// in the table.
bool plain_has_pass(size_t pass) {
  return plain_passes[pass].list || pass == PASS_tidy || pass == PASS_reprint;
}

void plain_pass_list(const struct plain_module *module, size_t pass, struct plain_sites *sites) {
  plain_list *list = pass == PASS_tidy ? list_tidy : plain_passes[pass].list;
  if (list)
    list(module, sites);
}

size_t plain_pass_count(size_t pass, const struct plain_sites *sites) {
  return plain_passes[pass].is_one_site ? sites->count > 0 : sites->count;
}

struct plain_sites plain_pass_choose(const struct plain_sites *all, const struct trial *trial) {
  struct plain_sites chosen = {0};
  for (size_t r = 0; r < trial->range_count; r++) {
    size_t end = plain_passes[trial->pass].is_one_site ? all->count : trial->ranges[r].end;
    for (size_t i = trial->ranges[r].begin; i < end && i < all->count; i++)
      ARRAY_PUSH(chosen, all->items[i]);
  }
  return chosen;
}

struct splices plain_pass_apply(const struct plain_module *module, size_t pass,
                                const struct plain_sites *chosen) {
  struct splices splices = {0};
  // These two passes replace a name at all its uses, not just the text at the site.
  if (pass == PASS_names || pass == PASS_forward) {
    plain_substitute(module, chosen, &splices);
    return splices;
  }
  FOR_ITEMS(site, *chosen) {
    if (plain_passes[pass].apply)
      plain_passes[pass].apply(module, site, &splices);
    else
      splices_add(&splices, site->begin, site->end,
                  site->replacement ? xstrdup(site->replacement) : NULL);
  }
  return splices;
}
