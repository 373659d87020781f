#include "format/mir/pass_table.h"

#include "format/mir/ir_section.h"
#include "format/mir/repair.h"

static const struct {
  mir_list *list;
  mir_apply *apply;
  void (*apply_all)(struct mir_edit *edit, const struct mir_sites *chosen);
} mir_passes[EDIT_COUNT] = {
    [PASS_suspects] = {.list = mir_list_suspects, .apply = mir_keep_suspect},
    [PASS_focus] = {.list = mir_list_focus, .apply = mir_keep_alone},
    [PASS_debug_info] = {.list = mir_list_debug_info, .apply = mir_strip_debug_info},
    [PASS_functions] = {.list = mir_list_removable_functions, .apply = mir_drop_function},
    [PASS_ir_section] = {.list = mir_list_ir_section, .apply = mir_drop_ir_section},
    [PASS_bodies] = {.list = mir_list_bodies, .apply_all = mir_empty_bodies},
    [PASS_bundles] = {.list = mir_list_bundles, .apply = mir_unbundle},
    [PASS_flatten] = {.list = mir_list_flatten, .apply = mir_flatten},
    [PASS_blocks] = {.list = mir_list_blocks, .apply = mir_bypass},
    [PASS_cuts] = {.list = mir_list_instructions, .apply = mir_cut},
    [PASS_instructions] = {.list = mir_list_removable_instructions, .apply = mir_remove},
    [PASS_forward] = {.list = mir_list_forward, .apply = mir_forward},
    [PASS_branches] = {.list = mir_list_branches, .apply = mir_keep_one_successor},
    [PASS_merge] = {.list = mir_list_merge, .apply = mir_merge},
    [PASS_exits] = {.list = mir_list_exits, .apply = mir_keep_one_successor},
    [PASS_keys] = {.list = mir_list_keys, .apply = mir_drop_key},
    [PASS_operands] = {.list = mir_list_operands, .apply = mir_drop_operand},
    [PASS_liveins] = {.list = mir_list_liveins, .apply = mir_drop_livein},
    [PASS_memory_operands] = {.list = mir_list_memory_operands, .apply = mir_drop_memory_operands},
    [PASS_metadata] = {.list = mir_list_references, .apply = mir_drop_references},
    [PASS_flags] = {.list = mir_list_flags, .apply = mir_drop_flags},
    [PASS_equal_arguments] = {.list = mir_list_equal_fillers, .apply = mir_forward},
    [PASS_assembly] = {.list = mir_list_assembly, .apply = mir_blank_assembly},
    [PASS_names] = {.list = mir_list_names, .apply = mir_rename},
    [DERIVE_FUNCTION_ALONE] = {.list = mir_list_functions, .apply = mir_keep_alone},
    [DERIVE_WITHOUT_OPERATIONS] = {.list = mir_list_operations, .apply = mir_cut},
};

// `tidy` makes all edits of the passes below, in this order. Its first site runs every step. Each
// later site skips more of the steps that remove what a failure often needs, so that few reductions
// have to search for those parts. A step runs for the sites up to its `last_site`.
enum { ALL, SPARING_ATTRIBUTES, SPARING_MIR, TIDY_SITES };
static const struct {
  enum pass_id pass;
  unsigned last_site;
} tidy_steps[] = {
    {PASS_debug_info, SPARING_MIR},   {PASS_ir_section, ALL},
    {PASS_bodies, SPARING_MIR},       {PASS_memory_operands, SPARING_ATTRIBUTES},
    {PASS_metadata, SPARING_MIR},     {PASS_globals, SPARING_MIR},
    {PASS_arguments, SPARING_MIR},    {PASS_attributes, ALL},
    {PASS_header, SPARING_MIR},       {PASS_linkage, SPARING_MIR},
    {PASS_keys, SPARING_ATTRIBUTES},  {PASS_liveins, SPARING_ATTRIBUTES},
    {PASS_flags, SPARING_ATTRIBUTES}, {PASS_assembly, SPARING_ATTRIBUTES},
    {PASS_names, SPARING_MIR},
};

static bool tidy(struct mir_edit *edit, size_t site) {
  bool is_repaired = true;
  for (size_t i = 0; is_repaired && i < COUNT_OF(tidy_steps); i++) {
    struct site_range all = {0, UINT32_MAX};
    if (site <= tidy_steps[i].last_site && edit->policy->passes.has[tidy_steps[i].pass])
      is_repaired = mir_pass_apply(
          edit, &(struct trial){.pass = tidy_steps[i].pass, .ranges = &all, .range_count = 1});
  }
  return is_repaired;
}

// Lists a pass's sites in the machine functions.
static struct mir_sites list_machine_sites(struct mir_edit *edit, size_t pass) {
  struct mir_sites sites = {0};
  mir_prepare(&edit->module);
  if (mir_passes[pass].list)
    mir_passes[pass].list(edit, &sites);
  ARRAY_KEEP(site, sites, !site->function || !site->function->is_gone);
  return sites;
}

// Each suspect is tried with each site of `tidy`. The debug information of the machine functions
// and of the IR section is a single site.
static size_t count_sites(size_t pass, size_t machine_sites, size_t ir_sites) {
  return pass == PASS_tidy         ? TIDY_SITES
         : pass == PASS_suspects   ? machine_sites * TIDY_SITES
         : pass == PASS_debug_info ? machine_sites || ir_sites
                                   : machine_sites + ir_sites;
}

uint32_t *mir_pass_list(struct mir_edit *edit, size_t pass, size_t *count, struct list *labels) {
  FREED_ITEMS struct mir_sites sites = list_machine_sites(edit, pass);
  FREED_BY(ir_listing_free) struct ir_listing ir = mir_list_ir(edit, pass);
  *count = count_sites(pass, sites.count, ir.count);
  uint32_t *weights = xcalloc(*count + 1, sizeof *weights);
  // Only functions have weights; the sites of other passes count as equal.
  for (size_t i = 0; pass == PASS_functions && i < sites.count; i++)
    weights[i] = sites.items[i].weight;
  for (size_t i = 0; labels && i < sites.count; i++)
    if (sites.items[i].label)
      list_add(labels, sites.items[i].label);
  for (size_t i = 0; labels && i < ir.sites.count; i++)
    if (ir.sites.items[i].label)
      list_add(labels, ir.sites.items[i].label);
  return weights;
}

bool mir_pass_apply(struct mir_edit *edit, const struct trial *trial) {
  size_t pass = trial->pass, first = trial->ranges[0].begin;
  if (pass == PASS_tidy)
    return tidy(edit, first);
  FREED_ITEMS struct mir_sites sites = list_machine_sites(edit, pass), chosen = {0};
  // The number of such a site encodes both a suspect and a site of `tidy`; see count_sites().
  if (pass == PASS_suspects) {
    mir_keep_suspect(edit, &sites.items[first / TIDY_SITES]);
    return mir_repair(edit) &&
           (!edit->policy->passes.has[PASS_tidy] || tidy(edit, first % TIDY_SITES));
  }
  FREED_BY(ir_listing_free) struct ir_listing ir = mir_list_ir(edit, pass);
  FREED_ITEMS ARRAY(struct site_range) ir_ranges = {0};
  // The trial's sites are split between the machine functions and the IR section, whose sites are
  // numbered from `offset`. Debug information is site 0 in both.
  size_t offset = pass == PASS_debug_info ? 0 : sites.count;
  for (const struct site_range *range = trial->ranges; range < trial->ranges + trial->range_count;
       range++) {
    for (size_t i = range->begin; i < range->end && i < sites.count; i++)
      ARRAY_PUSH(chosen, sites.items[i]);
    if (ir.count && range->end > offset)
      ARRAY_PUSH(ir_ranges,
                 (struct site_range){range->begin > offset ? range->begin - (uint32_t)offset : 0,
                                     range->end - (uint32_t)offset});
  }
  if (chosen.count && mir_passes[pass].apply_all)
    mir_passes[pass].apply_all(edit, &chosen);
  for (size_t i = 0; mir_passes[pass].apply && i < chosen.count; i++)
    mir_passes[pass].apply(edit, &chosen.items[i]);
  if (ir_ranges.count)
    mir_apply_ir(
        edit, &ir,
        &(struct trial){.pass = pass, .ranges = ir_ranges.items, .range_count = ir_ranges.count});
  return (!chosen.count && !ir_ranges.count) || mir_repair(edit);
}

bool mir_has_pass(size_t pass) {
  return mir_passes[pass].list || pass == PASS_tidy || mir_ir_has_pass(pass);
}
