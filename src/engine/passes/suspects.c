// The `suspects` pass, which uses the diagnostics to guess the failing instruction (the suspect).
// The pass keeps a slice, which is the suspect with its nearest operands and users, and drops the
// rest of the module. A right guess does most of a reduction in one test.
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

// The style says what becomes of the function that holds the slice.
enum style {
  PLAIN,          // The function becomes a plain one with divergent arguments, and is tidied.
  UNIFORM,        // The function becomes a kernel, and is tidied.
  UNCHANGED,      // The function keeps its calling convention, and is not tidied.
  STORAGE,        // The slice is the one of storage_slice.h.
  JOINED_STORAGE, // The slice is as for STORAGE, with its variables joined into one.
};

// The pass tries these recipes in order. Each gives the number of suspects to try, the number of
// data-flow steps to keep around a suspect, and the style.
static const struct slice_recipe {
  size_t suspects;
  unsigned radius;
  enum style style;
} recipes[] = {
    {.suspects = 2, .radius = 0, .style = PLAIN},
    {.suspects = 1, .radius = 1, .style = PLAIN},
    {.suspects = 4, .radius = 0, .style = UNCHANGED},
    {.suspects = 1, .radius = 0, .style = UNIFORM},
    {.suspects = 3, .radius = 1, .style = UNCHANGED},
    {.suspects = 2, .radius = 3, .style = UNCHANGED},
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

// Whether the user's choice of passes, the target and the guards allow this style.
static bool style_is_allowed(struct edit *edit, LLVMValueRef function, enum style style) {
  if (style == UNCHANGED)
    return true;
  // PLAIN and UNIFORM include the edits of `tidy`, which the user may have turned off.
  if (!edit_allows(edit, PASS_tidy))
    return false;
  // A kernel or shader has its convention already, so UNIFORM is only for other functions.
  return style == PLAIN || (!is_entry_point(function) && !triple_is_r600(edit->parsed->triple) &&
                            !edit_guards(edit, GUARD_UNIFORMITY));
}

void list_suspects(struct edit *edit, struct sites *sites) {
  LLVMValueRef function = failing_function(edit);
  if (!function || !has_only_simple_terminators(function))
    return;
  // A failure about the size of LDS or the stack has no single instruction to suspect.
  if (edit->settings->policy.suspicion == SUSPECT_STORAGE) {
    if (edit_allows(edit, PASS_allocations))
      ADD_SITE(sites, .value = function, .kind = JOINED_STORAGE);
    ADD_SITE(sites, .value = function, .kind = STORAGE);
    return;
  }
  // A slice is worth a test only if it has fewer instructions than the whole module.
  size_t total = 0;
  FOR_FUNCTIONS(other, edit->parsed->module)
    total += body_size(other);
  FREED_ITEMS struct values suspects = suspects_rank(edit, function, MAX_SUSPECTS);
  for (const struct slice_recipe *recipe = recipes; recipe < recipes + COUNT_OF(recipes);
       recipe++) {
    for (size_t i = 0; i < recipe->suspects && i < suspects.count; i++) {
      FREED_BY(slice_free) struct slice slice = slice_around(suspects.items[i], recipe->radius);
      // Besides the slice, the result has a return and, in a kernel, a store.
      size_t size = slice.members.count + 1 + (recipe->style == UNIFORM);
      if (size < total && style_is_allowed(edit, function, recipe->style))
        ADD_SITE(sites, .value = suspects.items[i], .amount = recipe->radius,
                 .kind = recipe->style);
    }
  }
}

// Bypasses all blocks except those that the phi needs: the blocks of the slice, the phi's incoming
// blocks, and the immediate dominator where the paths to them part.
static void keep_edges_of_phi(struct edit *edit, LLVMValueRef phi, const struct slice *slice) {
  LLVMValueRef function = function_of(phi);
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  FREED_BY(map_free) struct map bypassed = {0};
  FOR_BLOCKS(block, function)
    map_put(&bypassed, block, true);
  for (size_t i = 0; i < slice->members.count; i++)
    map_put(&bypassed, LLVMGetInstructionParent(slice->members.items[i]), false);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    map_put(&bypassed, LLVMGetIncomingBlock(phi, i), false);
  const struct cfg_node *node = cfg_node(&cfg, LLVMGetInstructionParent(phi));
  if (node)
    map_put(&bypassed, cfg.nodes[node->dominator].block, false);
  control_flow_bypass(edit, function, &bypassed);
}

// Removes the code outside the slice from the suspect's function.
static void reduce_to_slice(struct edit *edit, LLVMValueRef suspect, const struct slice *slice) {
  LLVMValueRef function = function_of(suspect);
  bool is_phi = LLVMIsAPHINode(suspect);
  // Flattening would destroy a phi, so a suspect phi keeps the edges that lead to it.
  if (!is_phi)
    control_flow_flatten(edit, function);
  // The function is made void, so that the slice's own result can be returned later. A shader keeps
  // its return type, which describes its outputs.
  if (!is_shader(function) && !edit_change(edit, function)->has_fixed_type)
    function_type_set_result(edit, function, /*end=*/NULL, /*value=*/NULL);
  FREED_ITEMS struct values rest = {0};
  FOR_BODY(instruction, function)
    if (!map_get(&slice->set, instruction) && !is_structural(instruction))
      ARRAY_PUSH(rest, instruction);
  // The members of the slice that lose their users stay; apply_suspects() keeps them alive.
  remove_instructions(edit, &rest, INPUTS_LEFT);
  if (is_phi)
    keep_edges_of_phi(edit, suspect, slice);
  control_flow_repair(edit, function);
}

void apply_suspects(struct edit *edit, const struct sites *chosen) {
  const struct site *site = chosen->items;
  // The site of a storage slice holds the failing function. Any other site holds the suspect.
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
  // Remove the other functions first, so that no caller constrains this function's type and no
  // later step spends time on them.
  symbols_keep_only(edit, function, /*deep=*/false);
  // If the suspect was a call to an alias, it has been removed with the alias.
  if (is_instruction(site->value))
    reduce_to_slice(edit, site->value, &slice);
  slice_free(&slice);

  // The style now decides whether the cosmetic passes follow, and whether the new arguments are all
  // divergent. R600 cannot compile plain functions, so the convention stays there.
  edit->tidies = site->kind != UNCHANGED;
  bool keeps_uniform = edit_guards(edit, GUARD_UNIFORMITY);
  edit->all_divergent = site->kind == PLAIN && !keeps_uniform;
  if (site->kind == PLAIN && may_change_convention(edit, function, keeps_uniform) &&
      !triple_is_r600(edit->parsed->triple))
    make_plain_function(edit, function, keeps_uniform);
  if (site->kind == UNIFORM)
    LLVMSetFunctionCallConv(function, LLVMAMDGPUKERNELCallConv);
  // The compiler would drop the results that have lost their users, and the failure with them, so
  // they are returned or stored. The last one goes first, as only one can be returned.
  FREED_ITEMS struct values unused = {0};
  FOR_BODY(instruction, function)
    if (!LLVMGetFirstUse(instruction) && is_pure(instruction))
      ARRAY_PUSH(unused, instruction);
  for (size_t i = unused.count; i--;)
    removal_keep_alive(edit, unused.items[i]);
  // The arguments and symbols that only the removed code used can go now.
  function_type_drop_unused(edit, function);
  symbols_keep_only(edit, function, /*deep=*/false);
}
