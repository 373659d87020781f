#include "domain/mir/pass_table.h"

#include "domain/mir/ir_section.h"
#include "domain/mir/repair.h"

static const struct {
  mir_list *list;
  mir_apply *apply;
  void (*apply_all)(struct mir_edit *edit, const struct mir_sites *chosen);
} mir_passes[EDIT_COUNT] = {
    [PASS_suspects] = {.list = mir_list_suspects, mir_keep_suspect},
    [PASS_focus] = {.list = mir_list_focus, mir_keep_alone},
    [PASS_debug_info] = {.list = mir_list_debug_info, mir_strip_debug_info},
    [PASS_functions] = {.list = mir_list_spare_functions, mir_drop_function},
    [PASS_ir_section] = {.list = mir_list_ir_section, mir_drop_ir_section},
    [PASS_bodies] = {.list = mir_list_bodies, .apply_all = mir_empty_bodies},
    [PASS_bundles] = {.list = mir_list_bundles, mir_unbundle},
    [PASS_flatten] = {.list = mir_list_flatten, mir_flatten},
    [PASS_blocks] = {.list = mir_list_blocks, mir_bypass},
    [PASS_cuts] = {.list = mir_list_instructions, mir_cut},
    [PASS_instructions] = {.list = mir_list_readers, mir_remove},
    [PASS_forward] = {.list = mir_list_forward, mir_forward},
    [PASS_branches] = {.list = mir_list_branches, mir_go_one_way},
    [PASS_merge] = {.list = mir_list_merge, mir_merge},
    [PASS_exits] = {.list = mir_list_exits, mir_go_one_way},
    [PASS_keys] = {.list = mir_list_keys, mir_drop_key},
    [PASS_operands] = {.list = mir_list_operands, mir_drop_operand},
    [PASS_liveins] = {.list = mir_list_liveins, mir_drop_livein},
    [PASS_memory_operands] = {.list = mir_list_memory_operands, mir_drop_memory_operands},
    [PASS_metadata] = {.list = mir_list_references, mir_drop_references},
    [PASS_flags] = {.list = mir_list_flags, mir_drop_flags},
    [PASS_equal_arguments] = {.list = mir_list_equal_fillers, mir_forward},
    [PASS_assembly] = {.list = mir_list_assembly, mir_blank_assembly},
    [PASS_names] = {.list = mir_list_names, mir_rename},
    [DERIVE_FUNCTION_ALONE] = {.list = mir_list_functions, mir_keep_alone},
    [DERIVE_WITHOUT_OPERATIONS] = {.list = mir_list_operations, mir_cut},
};

// `tidy` makes all edits of these passes, in this order. Its first site takes them all. Each later
// one spares more of what a failure most often needs, so that few need a search for it.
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
  bool is_sound = true;
  for (size_t i = 0; is_sound && i < COUNT_OF(tidy_steps); i++) {
    struct site_range all = {0, UINT32_MAX};
    if (site <= tidy_steps[i].last_site && edit->policy->passes.has[tidy_steps[i].pass])
      is_sound = mir_pass_apply(edit, &(struct trial){.pass = tidy_steps[i].pass, &all, 1});
  }
  return is_sound;
}

static struct mir_sites list_own(struct mir_edit *edit, size_t pass) {
  struct mir_sites sites = {0};
  mir_prepare(&edit->module);
  if (mir_passes[pass].list)
    mir_passes[pass].list(edit, &sites);
  ARRAY_KEEP(site, sites, !site->function || !site->function->is_gone);
  return sites;
}

// Each suspect is tried with each site of `tidy`. In both, the debug information is one site.
static size_t count_sites(size_t pass, size_t own, size_t of_ir) {
  return pass == PASS_tidy         ? TIDY_SITES
         : pass == PASS_suspects   ? own * TIDY_SITES
         : pass == PASS_debug_info ? own || of_ir
                                   : own + of_ir;
}

uint32_t *mir_pass_list(struct mir_edit *edit, size_t pass, size_t *count, struct list *labels) {
  FREED_ITEMS struct mir_sites sites = list_own(edit, pass);
  FREED_BY(ir_listing_free) struct ir_listing ir = mir_list_ir(edit, pass);
  *count = count_sites(pass, sites.count, ir.count);
  uint32_t *weights = xcalloc(*count + 1, sizeof *weights);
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
  FREED_ITEMS struct mir_sites sites = list_own(edit, pass), chosen = {0};
  if (pass == PASS_suspects) {
    mir_keep_suspect(edit, &sites.items[first / TIDY_SITES]);
    return mir_repair(edit) &&
           (!edit->policy->passes.has[PASS_tidy] || tidy(edit, first % TIDY_SITES));
  }
  FREED_BY(ir_listing_free) struct ir_listing ir = mir_list_ir(edit, pass);
  FREED_ITEMS ARRAY(struct site_range) in_ir = {0};
  size_t offset = pass == PASS_debug_info ? 0 : sites.count;
  for (const struct site_range *range = trial->ranges; range < trial->ranges + trial->range_count;
       range++) {
    for (size_t i = range->begin; i < range->end && i < sites.count; i++)
      ARRAY_PUSH(chosen, sites.items[i]);
    if (ir.count && range->end > offset)
      ARRAY_PUSH(in_ir,
                 (struct site_range){range->begin > offset ? range->begin - (uint32_t)offset : 0,
                                     range->end - (uint32_t)offset});
  }
  if (chosen.count && mir_passes[pass].apply_all)
    mir_passes[pass].apply_all(edit, &chosen);
  for (size_t i = 0; mir_passes[pass].apply && i < chosen.count; i++)
    mir_passes[pass].apply(edit, &chosen.items[i]);
  if (in_ir.count)
    mir_apply_ir(edit, &ir, &(struct trial){.pass = pass, in_ir.items, in_ir.count});
  return (!chosen.count && !in_ir.count) || mir_repair(edit);
}

bool mir_has_pass(size_t pass) {
  return mir_passes[pass].list || pass == PASS_tidy || mir_ir_has_pass(pass);
}
