#include "engine/edit/control_flow.h"

#include "engine/edit/instruction_removal.h"
#include "engine/ir/cfg.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// In LLVM 23 a blockaddress does not count as a use of its block, so this searches the module's
// text. An unnamed block is printed as a number, so any numbered blockaddress may refer to it.
bool control_flow_can_merge(const struct edit *edit, const struct cfg *cfg,
                            LLVMBasicBlockRef block) {
  const char *name = value_name(LLVMBasicBlockAsValue(block));
  for (const char *at = edit->parsed->text;
       edit->parsed->may_have_blockaddress && (at = strstr(at, "blockaddress(")); at++) {
    // The text is `blockaddress(@function, %block)`, and `named` points just after the '%'.
    const char *named = token_after(token_after(token_at(at + strlen("blockaddress(")))).begin + 1,
               *rest = after_prefix(named + (*named == '"'), name);
    if (*name ? rest && strchr("\")", *rest) : isdigit((unsigned char)*named))
      return false;
  }
  return cfg_can_merge_into_predecessor(cfg, block);
}

void control_flow_begin(struct edit *edit, LLVMValueRef function) {
  struct change *change = edit_change(edit, function);
  if (change->cfg_changed)
    return;
  change->cfg_changed = true;
  // The holes of the repair must be as uniform as the values were before any edge changed.
  uniformity_analyse(&edit->uniformity, function);
  // Remember the blocks that could already be merged, so that the repair leaves them apart. If the
  // failure needs such a chain, a repair that merged it would lose the failure in every edit.
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  FOR_BLOCKS(block, function)
    if (control_flow_can_merge(edit, &cfg, block))
      map_put(&change->kept_apart, block, (uintptr_t)cfg_node(&cfg, block)->predecessors.items[0]);
}

void control_flow_allow_merge(struct edit *edit, LLVMBasicBlockRef block) {
  control_flow_begin(edit, LLVMGetBasicBlockParent(block));
  map_put(&edit_change(edit, LLVMGetBasicBlockParent(block))->kept_apart, block, 0);
}

// Returns a builder positioned before a terminator that the caller is about to replace.
static LLVMBuilderRef prepare_to_replace(struct edit *edit, LLVMValueRef terminator) {
  control_flow_begin(edit, function_of(terminator));
  // The result of an invoke may have uses.
  if (LLVMGetFirstUse(terminator))
    LLVMReplaceAllUsesWith(terminator, edit_hole_for(edit, function_of(terminator), terminator));
  return edit_builder_at(edit, NULL, terminator);
}

void control_flow_jump(struct edit *edit, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
  edit_supersede(edit, terminator, LLVMBuildBr(prepare_to_replace(edit, terminator), to));
}

void control_flow_return(struct edit *edit, LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block), function = function_of(terminator);
  // The same edit may have given the function a new return type, which is not yet in its signature.
  LLVMTypeRef type = edit_change(edit, function)->result;
  if (!type)
    type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  LLVMValueRef value = LLVMGetTypeKind(type) == LLVMVoidTypeKind
                           ? NULL
                           : edit_hole(edit, function, type, /*is_uniform=*/true);
  LLVMBuilderRef builder = prepare_to_replace(edit, terminator);
  edit_supersede(edit, terminator,
                 value ? LLVMBuildRet(builder, value) : LLVMBuildRetVoid(builder));
}

// Maps each block of the set to a block outside the set that control goes on to. A block has no
// entry if the function ends first. Forward edges are preferred, so that removing a loop's exit
// test does not make the loop endless.
static struct map find_bypass_targets(const struct cfg *cfg, const struct map *blocks) {
  struct map targets = {0};
  // The first round follows only forward edges, and the second also unconditional back edges.
  // Blocks are visited from last to first, so that a later block has its target before an earlier
  // one asks.
  for (int back_edges = 0; back_edges < 2; back_edges++) {
    for (size_t i = cfg->count; i--;) {
      LLVMBasicBlockRef block = cfg->nodes[i].block;
      for (unsigned s = 0;
           map_get(blocks, block) && !map_get(&targets, block) && s < successor_count(block); s++) {
        LLVMBasicBlockRef next = successor(block, s);
        if (cfg_node(cfg, next) <= &cfg->nodes[i] && (!back_edges || successor_count(block) > 1))
          continue;
        map_put(&targets, block, map_get(blocks, next) ? map_get(&targets, next) : (uintptr_t)next);
      }
    }
  }
  return targets;
}

// Redirects the edges of a block that stays, so that they skip the removed `blocks`.
static void redirect_successors(struct edit *edit, const struct cfg *cfg, LLVMBasicBlockRef block,
                                const struct map *blocks, const struct map *targets) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  unsigned count = successor_count(block);
  LLVMBasicBlockRef forward = NULL;
  bool goes_on = false;
  for (unsigned s = 0; s < count; s++) {
    LLVMBasicBlockRef next = successor(block, s);
    LLVMBasicBlockRef target = map_get(blocks, next) ? map_get_pointer(targets, next) : next;
    if (!target)
      continue;
    LLVMSetSuccessor(terminator, s, target);
    goes_on = true;
    if (cfg_node(cfg, target) > cfg_node(cfg, block))
      forward = target;
  }
  // If every path from this block ends within the removed blocks, the block returns instead.
  if (count && !goes_on)
    control_flow_return(edit, block);
  // An edge that has no bypass target goes where a forward edge of the block goes. Without one, the
  // edge stays, because it may be the only exit of a loop.
  for (unsigned s = 0; forward && s < count; s++)
    if (map_get(blocks, successor(block, s)))
      LLVMSetSuccessor(terminator, s, forward);
}

void control_flow_bypass(struct edit *edit, LLVMValueRef function, const struct map *blocks) {
  control_flow_begin(edit, function);
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  FREED_BY(map_free) struct map targets = find_bypass_targets(&cfg, blocks);
  FREED_ITEMS struct values to_remove = {0};
  for (size_t i = 0; i < cfg.count; i++) {
    LLVMBasicBlockRef block = cfg.nodes[i].block, target = map_get_pointer(&targets, block);
    if (!map_get(blocks, block)) {
      redirect_successors(edit, &cfg, block, blocks, &targets);
      continue;
    }
    // A bypassed block needs a valid terminator, because it may stay reachable as the entry block
    // or as the exit of a loop.
    if (target) {
      control_flow_jump(edit, block, target);
      control_flow_allow_merge(edit, target);
    } else {
      control_flow_return(edit, block);
    }
    FOR_INSTRUCTIONS(instruction, block)
      if (!is_structural(instruction))
        ARRAY_PUSH(to_remove, instruction);
  }
  // Only the bypassed blocks lose code. Values from other blocks stay, even if they are now unused.
  remove_instructions(edit, &to_remove, INPUTS_LEFT);
}

void control_flow_flatten(struct edit *edit, LLVMValueRef function) {
  control_flow_begin(edit, function);
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  size_t last = cfg.count - 1;
  for (size_t i = 0; i < cfg.count; i++)
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(cfg.nodes[i].block)))
      last = i;
  // The block that returns goes last, wherever it comes in reverse postorder.
  LLVMBasicBlockRef previous = NULL;
  for (size_t i = 0; i <= cfg.count; i++) {
    if (i == last)
      continue;
    LLVMBasicBlockRef block = cfg.nodes[i < cfg.count ? i : last].block;
    if (previous)
      control_flow_jump(edit, previous, block);
    control_flow_allow_merge(edit, block);
    previous = block;
  }
  if (!LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(previous)))
    control_flow_return(edit, previous);
}
