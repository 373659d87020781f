#include "engine/edit/control_flow.h"

#include "engine/edit/instruction_removal.h"
#include "engine/ir/cfg.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// In LLVM 23 a blockaddress is no use of its block, so only the text tells. There, a block without
// a name may be any that has a number.
bool control_flow_can_join(const struct edit *edit, const struct cfg *cfg,
                           LLVMBasicBlockRef block) {
  const char *name = value_name(LLVMBasicBlockAsValue(block));
  for (const char *at = edit->parsed->text;
       edit->parsed->may_name_blocks && (at = strstr(at, "blockaddress(")); at++) {
    const char *named = token_after(token_after(token_at(at + strlen("blockaddress(")))).begin + 1,
               *rest = after_prefix(named + (*named == '"'), name);
    if (*name ? rest && strchr("\")", *rest) : isdigit((unsigned char)*named))
      return false;
  }
  return cfg_is_chained(cfg, block);
}

void control_flow_begin(struct edit *edit, LLVMValueRef function) {
  struct change *change = edit_change(edit, function);
  if (change->cfg_changed)
    return;
  change->cfg_changed = true;
  uniformity_analyse(&edit->uniformity, function);
  // The failure may need a chain, and must not thereby defeat every other edit of the function.
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  FOR_BLOCKS(block, function)
    if (control_flow_can_join(edit, &cfg, block))
      map_put(&change->kept_apart, block, (uintptr_t)cfg_node(&cfg, block)->predecessors.items[0]);
}

void control_flow_allow_merge(struct edit *edit, LLVMBasicBlockRef block) {
  control_flow_begin(edit, LLVMGetBasicBlockParent(block));
  map_put(&edit_change(edit, LLVMGetBasicBlockParent(block))->kept_apart, block, 0);
}

static LLVMBuilderRef prepare_to_replace(struct edit *edit, LLVMValueRef end) {
  control_flow_begin(edit, function_of(end));
  if (LLVMGetFirstUse(end)) // an invoke's result
    LLVMReplaceAllUsesWith(end, edit_hole_for(edit, function_of(end), end));
  return edit_builder_at(edit, NULL, end);
}

void control_flow_jump(struct edit *edit, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(from);
  edit_supersede(edit, end, LLVMBuildBr(prepare_to_replace(edit, end), to));
}

void control_flow_return(struct edit *edit, LLVMBasicBlockRef block) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block), function = function_of(end);
  LLVMTypeRef type = edit_change(edit, function)->result;
  if (!type)
    type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  LLVMValueRef value = LLVMGetTypeKind(type) == LLVMVoidTypeKind
                           ? NULL
                           : edit_hole(edit, function, type, /*is_uniform=*/true);
  LLVMBuilderRef builder = prepare_to_replace(edit, end);
  edit_supersede(edit, end, value ? LLVMBuildRet(builder, value) : LLVMBuildRetVoid(builder));
}

// For each block of the set, the nearest one outside it; absent where the function ends first.
// Forward edges are preferred, so that removing a loop's exit test does not make it endless.
static struct map find_ways_out(const struct cfg *cfg, const struct map *blocks) {
  struct map ways = {0};
  for (int back_edges = 0; back_edges < 2; back_edges++) {
    for (size_t i = cfg->count; i--;) {
      LLVMBasicBlockRef block = cfg->nodes[i].block;
      for (unsigned s = 0;
           map_get(blocks, block) && !map_get(&ways, block) && s < successor_count(block); s++) {
        LLVMBasicBlockRef next = successor(block, s);
        if (cfg_node(cfg, next) <= &cfg->nodes[i] && (!back_edges || successor_count(block) > 1))
          continue;
        map_put(&ways, block, map_get(blocks, next) ? map_get(&ways, next) : (uintptr_t)next);
      }
    }
  }
  return ways;
}

static void lead_around(struct edit *edit, LLVMBasicBlockRef block, const struct map *blocks,
                        const struct map *ways) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  unsigned count = successor_count(block);
  LLVMBasicBlockRef other = NULL;
  for (unsigned s = 0; s < count; s++) {
    LLVMBasicBlockRef next = successor(block, s);
    LLVMBasicBlockRef way = map_get(blocks, next) ? map_get_pointer(ways, next) : next;
    if (way)
      LLVMSetSuccessor(end, s, other = way);
  }
  if (count && !other)
    control_flow_return(edit, block);
  // An edge with nowhere to go joins another, unless that would close an endless loop.
  for (unsigned s = 0; other && other != block && s < count; s++)
    if (map_get(blocks, successor(block, s)))
      LLVMSetSuccessor(end, s, other);
}

void control_flow_bypass(struct edit *edit, LLVMValueRef function, const struct map *blocks) {
  control_flow_begin(edit, function);
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  FREED_BY(map_free) struct map ways = find_ways_out(&cfg, blocks);
  FREED_ITEMS struct values doomed = {0};
  for (size_t i = 0; i < cfg.count; i++) {
    LLVMBasicBlockRef block = cfg.nodes[i].block, way = map_get_pointer(&ways, block);
    if (!map_get(blocks, block)) {
      lead_around(edit, block, blocks, &ways);
      continue;
    }
    // It may stay after all: as the entry, or as a loop's exit.
    if (way) {
      control_flow_jump(edit, block, way);
      control_flow_allow_merge(edit, way);
    } else {
      control_flow_return(edit, block);
    }
    FOR_INSTRUCTIONS(instruction, block)
      if (!is_structural(instruction))
        ARRAY_PUSH(doomed, instruction);
  }
  removal_remove(edit, &doomed, INPUTS_LEFT);
}

void control_flow_flatten(struct edit *edit, LLVMValueRef function) {
  control_flow_begin(edit, function);
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  size_t last = cfg.count - 1;
  for (size_t i = 0; i < cfg.count; i++)
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(cfg.nodes[i].block)))
      last = i;
  // The block that returns goes last, wherever the order had it.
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
