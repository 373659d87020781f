// The pass that asks the crash: it keeps a slice around an instruction that could be the failing
// operation, and drops the rest of the module. A hit ends most of a reduction in one test.
#include "engine/edit/control_flow.h"
#include "engine/edit/control_flow_repair.h"
#include "engine/edit/function_type.h"
#include "engine/edit/instruction_removal.h"
#include "engine/edit/symbol_removal.h"
#include "engine/ir/cfg.h"
#include "engine/passes/pass.h"
#include "engine/passes/storage_slice.h"
#include "engine/passes/suspect_ranking.h"

#include <stdlib.h>

enum style {
  PLAIN,   // a plain function with divergent arguments, tidied
  UNIFORM, // a kernel, tidied
  AS_IT_IS,
  STORAGE, // see storage_slice.h
  JOINED_STORAGE,
};

// In order: how many of the suspects to try, how many steps of data flow around each, and how.
static const struct slice_recipe {
  size_t suspects;
  unsigned radius;
  enum style style;
} recipes[] = {
    {2, 0, PLAIN},   {1, 1, PLAIN},    {4, 0, AS_IT_IS},
    {1, 0, UNIFORM}, {3, 1, AS_IT_IS}, {2, 3, AS_IT_IS},
};
enum { MAX_SUSPECTS = 4, MAX_USERS = 2, MAX_SLICE = 64 };

struct slice {
  struct values members;
  struct map set;
};

static void slice_add(struct slice *slice, LLVMValueRef value) {
  if (is_instruction(value) && !LLVMIsATerminatorInst(value) && !map_get(&slice->set, value) &&
      slice->members.count < MAX_SLICE) {
    map_put(&slice->set, value, true);
    ARRAY_PUSH(slice->members, value);
  }
}

static void slice_free(struct slice *slice) {
  free(slice->members.items);
  map_free(&slice->set);
}

static void add_inputs(struct slice *slice, LLVMValueRef value, unsigned radius) {
  slice_add(slice, value);
  for (unsigned i = 0; radius && is_instruction(value) && i < operand_count(value); i++)
    add_inputs(slice, LLVMGetOperand(value, i), radius - 1);
}

static void add_users(struct slice *slice, LLVMValueRef value, unsigned radius) {
  slice_add(slice, value);
  unsigned users = 0;
  FOR_USES(use, value)
    if (radius && users++ < MAX_USERS)
      add_users(slice, LLVMGetUser(use), radius - 1);
}

static struct slice slice_around(LLVMValueRef suspect, unsigned radius) {
  struct slice slice = {0};
  add_users(&slice, suspect, radius);
  add_inputs(&slice, suspect, radius);
  return slice;
}

static bool suits(struct edit *edit, LLVMValueRef function, enum style style) {
  if (style == AS_IT_IS)
    return true;
  if (!edit_allows(edit, PASS_tidy))
    return false;
  return style == PLAIN || (!is_entry_point(function) && !triple_is_r600(edit->parsed->triple) &&
                            !edit_guards(edit, GUARD_UNIFORMITY));
}

void list_suspects(struct edit *edit, struct sites *sites) {
  LLVMValueRef function = failing_function(edit);
  if (!function || !has_plain_flow(function))
    return;
  if (edit->settings->policy.suspicion == SUSPECT_STORAGE) {
    if (edit_allows(edit, PASS_allocations))
      ADD_SITE(sites, .value = function, .kind = JOINED_STORAGE);
    ADD_SITE(sites, .value = function, .kind = STORAGE);
    return;
  }
  size_t total = 0;
  FOR_FUNCTIONS(other, edit->parsed->module)
    total += body_size(other);
  FREED_ITEMS struct values suspects = suspects_rank(edit, function, MAX_SUSPECTS);
  for (const struct slice_recipe *recipe = recipes; recipe < recipes + COUNT_OF(recipes);
       recipe++) {
    for (size_t i = 0; i < recipe->suspects && i < suspects.count; i++) {
      FREED_BY(slice_free) struct slice slice = slice_around(suspects.items[i], recipe->radius);
      // Besides the slice there is a return, and in a kernel a store.
      size_t size = slice.members.count + 1 + (recipe->style == UNIFORM);
      if (size < total && suits(edit, function, recipe->style))
        ADD_SITE(sites, .value = suspects.items[i], .amount = recipe->radius,
                 .kind = recipe->style);
    }
  }
}

// A phi needs its edges: the blocks that it comes from, and the one where their ways part.
static void keep_edges_of_phi(struct edit *edit, LLVMValueRef phi, const struct slice *slice) {
  LLVMValueRef function = function_of(phi);
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  FREED_BY(map_free) struct map others = {0};
  FOR_BLOCKS(block, function)
    map_put(&others, block, true);
  for (size_t i = 0; i < slice->members.count; i++)
    map_put(&others, LLVMGetInstructionParent(slice->members.items[i]), false);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    map_put(&others, LLVMGetIncomingBlock(phi, i), false);
  const struct cfg_node *node = cfg_node(&cfg, LLVMGetInstructionParent(phi));
  if (node)
    map_put(&others, cfg.nodes[node->dominator].block, false);
  control_flow_bypass(edit, function, &others);
}

static void cut_out(struct edit *edit, LLVMValueRef suspect, const struct slice *slice) {
  LLVMValueRef function = function_of(suspect);
  bool is_phi = LLVMIsAPHINode(suspect);
  if (!is_phi)
    control_flow_flatten(edit, function);
  if (!is_shader(function) && !edit_change(edit, function)->has_fixed_type)
    function_type_set_result(edit, function, NULL, NULL);
  FREED_ITEMS struct values rest = {0};
  FOR_BODY(instruction, function)
    if (!map_get(&slice->set, instruction) && !is_structural(instruction))
      ARRAY_PUSH(rest, instruction);
  removal_remove(edit, &rest, INPUTS_LEFT);
  if (is_phi)
    keep_edges_of_phi(edit, suspect, slice);
  control_flow_repair(edit, function);
}

void apply_suspects(struct edit *edit, const struct sites *chosen) {
  const struct site *site = chosen->items;
  if (site->kind >= STORAGE) {
    storage_slice_keep(edit, site->value);
    struct sites joins = {0};
    if (site->kind == JOINED_STORAGE)
      list_allocations(edit, &joins);
    apply_allocations(edit, &joins);
    return;
  }
  LLVMValueRef function = function_of(site->value);
  struct slice slice = slice_around(site->value, site->amount);
  // First, so that its type is free of callers and no later step looks at the other functions.
  symbols_keep_only(edit, function, /*deep=*/false);
  if (is_instruction(site->value)) // a call to an alias has gone with the alias
    cut_out(edit, site->value, &slice);
  slice_free(&slice);

  edit->tidies = site->kind != AS_IT_IS;
  edit->all_divergent = site->kind == PLAIN && !edit_guards(edit, GUARD_UNIFORMITY);
  if (site->kind == PLAIN && may_change_convention(edit, function) &&
      !triple_is_r600(edit->parsed->triple))
    make_plain_function(edit, function, /*keeps_uniform=*/false);
  if (site->kind == UNIFORM)
    LLVMSetFunctionCallConv(function, LLVMAMDGPUKERNELCallConv);
  FREED_ITEMS struct values unused = {0};
  FOR_BODY(instruction, function)
    if (!LLVMGetFirstUse(instruction) && is_pure(instruction))
      ARRAY_PUSH(unused, instruction);
  for (size_t i = unused.count; i--;)
    removal_keep_alive(edit, unused.items[i]);
  function_type_drop_unused(edit, function);
  symbols_keep_only(edit, function, /*deep=*/false);
}
