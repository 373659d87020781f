// The passes that simplify control flow: `flatten`, `blocks`, `hoist`, `branches`, `exits`, `merge`
// and `cases`.
#include "engine/compat.h"
#include "engine/edit/control_flow.h"
#include "engine/edit/control_flow_repair.h"
#include "engine/edit/function_type.h"
#include "engine/edit/instruction_removal.h"
#include "engine/ir/cfg.h"
#include "engine/passes/pass.h"

static bool has_editable_cfg(LLVMValueRef function) {
  return LLVMCountBasicBlocks(function) > 1 && has_only_simple_terminators(function);
}

static LLVMBasicBlockRef block_of(const struct site *site) {
  return LLVMValueAsBasicBlock(site->value);
}

static void add_block(struct sites *sites, LLVMBasicBlockRef block, unsigned index) {
  ADD_SITE(sites, .value = LLVMBasicBlockAsValue(block), .index = index,
           .weight = block_size(block));
}

// Notes the condition of the terminator `end`, if it has one. An edit that replaces the terminator
// may leave the condition unused, and must then remove it or keep it alive.
static void collect_condition(struct values *conditions, LLVMValueRef end) {
  if (LLVMIsASwitchInst(end) || is_conditional_branch(end))
    ARRAY_PUSH(*conditions,
               LLVMIsASwitchInst(end) ? LLVMGetOperand(end, 0) : LLVMGetCondition(end));
}

void list_flatten(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (has_editable_cfg(function))
      ADD_SITE(sites, .value = function, .weight = LLVMCountBasicBlocks(function));
}

void apply_flatten(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values conditions = {0};
  FOR_SITES(site, chosen) {
    FOR_BLOCKS(block, site->value)
      collect_condition(&conditions, LLVMGetBasicBlockTerminator(block));
    control_flow_flatten(edit, site->value);
    control_flow_repair(edit, site->value);
  }
  // The failure may lie in code that only a branch used.
  for (size_t i = 0; i < conditions.count; i++)
    if (is_instruction(conditions.items[i]) && !LLVMGetFirstUse(conditions.items[i]))
      removal_keep_alive(edit, conditions.items[i]);
}

// Lists the blocks in postorder, so that neighbouring sites make up a region of control flow.
void list_blocks(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module) {
    if (!has_editable_cfg(function))
      continue;
    FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
    for (size_t i = cfg.count; i--;)
      add_block(sites, cfg.nodes[i].block, 0);
  }
}

// Calls `change` once for each function that holds a chosen block, and passes it the set of all
// chosen blocks.
static void edit_blocks_by_function(struct edit *edit, const struct sites *chosen,
                                    void (*change)(struct edit *, LLVMValueRef,
                                                   const struct map *)) {
  FREED_BY(map_free) struct map blocks = {0}, functions = {0};
  FOR_SITES(site, chosen) {
    map_put(&blocks, block_of(site), true);
    map_put(&functions, LLVMGetBasicBlockParent(block_of(site)), true);
  }
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (map_get(&functions, function))
      change(edit, function, &blocks);
}

void apply_blocks(struct edit *edit, const struct sites *chosen) {
  edit_blocks_by_function(edit, chosen, control_flow_bypass);
}

void list_hoist(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (has_editable_cfg(function))
      FOR_BLOCKS(block, function)
        if (block != LLVMGetFirstBasicBlock(function) && block_size(block) > 1 &&
            successor_count(block) == 1)
          add_block(sites, block, 0);
}

// Moves the code of `blocks` up into their dominators, and then leads control around the emptied
// blocks. The nodes are in reverse postorder, so definitions move before their uses.
static void hoist_blocks(struct edit *edit, LLVMValueRef function, const struct map *blocks) {
  control_flow_begin(edit, function);
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  for (size_t i = 1; i < cfg.count; i++) {
    if (!map_get(blocks, cfg.nodes[i].block))
      continue;
    // Move the code into the nearest dominator that is not hoisted itself.
    size_t dominator_index = cfg.nodes[i].dominator;
    while (dominator_index && map_get(blocks, cfg.nodes[dominator_index].block))
      dominator_index = cfg.nodes[dominator_index].dominator;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(cfg.nodes[dominator_index].block);
    FOR_INSTRUCTIONS(instruction, cfg.nodes[i].block)
      if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction))
        edit_move(edit, instruction, NULL, end);
  }
  control_flow_bypass(edit, function, blocks);
}

void apply_hoist(struct edit *edit, const struct sites *chosen) {
  edit_blocks_by_function(edit, chosen, hoist_blocks);
}

// Lists all second successors before all first ones, so that a set of sites rarely holds two for
// one branch. A switch gets sites only for its default and its first case; the `cases` pass can
// make any other case the first.
void list_branches(struct edit *edit, struct sites *sites) {
  for (unsigned index = 2; index--;) {
    FOR_FUNCTIONS(function, edit->parsed->module) {
      FOR_BLOCKS(block, function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        // An unconditional branch already goes one way. An invoke or an indirectbr can only be made
        // to go to its first successor.
        if (index < successor_count(block) && !LLVMIsACatchSwitchInst(end) &&
            (compat_is_branch(end) ? is_conditional_branch(end) : !index || LLVMIsASwitchInst(end)))
          ADD_SITE(sites, .value = end, .index = index);
      }
    }
  }
}

void apply_branches(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values conditions = {0};
  FOR_SITES(site, chosen) {
    LLVMValueRef end = site->value;
    // Another site of the same terminator may have replaced it already.
    if (!is_instruction(end))
      continue;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(end), next = successor(block, site->index);
    collect_condition(&conditions, end);
    if (LLVMIsAInvokeInst(end)) {
      control_flow_begin(edit, function_of(end));
      // This turns the invoke into a plain call, which leaves the block without a terminator.
      call_strip_bundles(edit, end);
      LLVMBuildBr(edit_builder_at(edit, block, NULL), next);
    } else {
      control_flow_jump(edit, block, next);
    }
  }
  remove_dead_values(edit, &conditions);
}

void list_exits(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    FOR_BLOCKS(block, function) {
      LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
      if (!LLVMIsAReturnInst(end) && !LLVMIsACatchSwitchInst(end))
        add_block(sites, block, 0);
    }
  sites_reverse(sites, 0);
}

void apply_exits(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values conditions = {0};
  FOR_SITES(site, chosen) {
    collect_condition(&conditions, LLVMGetBasicBlockTerminator(block_of(site)));
    control_flow_return(edit, block_of(site));
  }
  remove_dead_values(edit, &conditions);
}

void list_merge(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module) {
    FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
    // Any repair deletes the unreachable blocks, so a site for the entry block removes them.
    if (cfg.count < LLVMCountBasicBlocks(function))
      add_block(sites, LLVMGetFirstBasicBlock(function), 0);
    FOR_BLOCKS(block, function)
      if (control_flow_can_merge(edit, &cfg, block))
        add_block(sites, block, 0);
  }
}

// Only marks the blocks. The repair of control flow at the end of the edit merges them.
void apply_merge(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen)
    control_flow_allow_merge(edit, block_of(site));
}

// Lists each case by its successor number. Successor 0 is the default, which must stay.
void list_cases(struct edit *edit, struct sites *sites) {
  FOR_CODE(instruction, edit->parsed->module)
    for (unsigned i = 1; LLVMIsASwitchInst(instruction) && i < LLVMGetNumSuccessors(instruction);
         i++)
      ADD_SITE(sites, .value = instruction, .index = i);
}

// The C API cannot remove a case, so each switch is rebuilt without the chosen ones. The sites of
// one switch are adjacent and in order, so one walk over the sites is enough.
void apply_cases(struct edit *edit, const struct sites *chosen) {
  for (const struct site *site = chosen->items, *end = site + chosen->count; site < end;) {
    LLVMValueRef old = site->value;
    control_flow_begin(edit, function_of(old));
    LLVMValueRef fresh = LLVMBuildSwitch(edit_builder_at(edit, NULL, old), LLVMGetOperand(old, 0),
                                         LLVMGetSwitchDefaultDest(old), 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(old); i++) {
      if (site < end && site->value == old && site->index == i)
        site++;
      else
        LLVMAddCase(fresh, compat_switch_case_value(old, i), LLVMGetSuccessor(old, i));
    }
    edit_supersede(edit, old, fresh);
  }
}
