#include "engine/ir/undefined_behaviour.h"

#include "engine/ir/cfg.h"
#include "engine/ir/values.h"
#include "support/text.h"

// Whether undef or poison is harmless as this operand. Vectors and aggregates are built up from
// poison, and a shuffle or an extraction picks only some lanes.
static bool operand_may_be_poison(LLVMValueRef instruction, unsigned index) {
  return LLVMIsAShuffleVectorInst(instruction) ||
         (index == 0 &&
          (LLVMIsAInsertElementInst(instruction) || LLVMIsAInsertValueInst(instruction) ||
           LLVMIsAExtractElementInst(instruction)));
}

// Whether a lane of the value is undef or poison. A lane counts as defined once any insertion fills
// it, and an insertion at an unknown lane is taken to fill any. An insertion of poison is reported
// as an instruction of its own.
static bool has_undefined_part(LLVMValueRef value) {
  if (value_type_kind(value) != LLVMVectorTypeKind)
    return LLVMIsUndef(value);
  FREED_BY(map_free) struct map filled = {0};
  unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(value)), unknown_lanes = 0, undefined = 0;
  for (; LLVMIsAInsertElementInst(value) && filled.count + unknown_lanes < lanes;
       value = LLVMGetOperand(value, 0)) {
    LLVMValueRef lane = LLVMGetOperand(value, 2);
    if (LLVMIsAConstantInt(lane))
      map_put_word(&filled, LLVMConstIntGetZExtValue(lane) % lanes + 1, true);
    else
      unknown_lanes++;
  }
  for (unsigned i = 0; i < lanes && (LLVMIsUndef(value) || LLVMIsAConstantVector(value)); i++)
    undefined += !map_get_word(&filled, i + 1) &&
                 (LLVMIsUndef(value) || LLVMIsUndef(LLVMGetOperand(value, i)));
  return undefined > unknown_lanes;
}

// Whether the use is the source of a memcpy or a memmove, and not also its destination.
static bool is_copied_from(LLVMValueRef user, LLVMValueRef address) {
  const char *name = callee_name(user);
  return (starts_with(name, "llvm.memcpy") || starts_with(name, "llvm.memmove")) &&
         LLVMGetOperand(user, 0) != address;
}

// Whether the alloca is loaded from and has no other use, directly or through derived pointers. Any
// other use, apart from a lifetime marker, might write to it.
static bool is_read_but_never_written(LLVMValueRef alloca) {
  FREED_ITEMS struct values addresses = {0};
  bool is_read = false;
  ARRAY_PUSH(addresses, alloca);
  for (size_t i = 0; i < addresses.count; i++) {
    FOR_USES(use, addresses.items[i]) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user) ||
          LLVMIsAAddrSpaceCastInst(user))
        ARRAY_PUSH(addresses, user);
      else if (LLVMIsALoadInst(user) || is_copied_from(user, addresses.items[i]))
        is_read = true;
      else if (!starts_with(callee_name(user), "llvm.lifetime."))
        return false;
    }
  }
  return is_read;
}

// Adds to `found` the reachable blocks from which no path leads to a block without successors.
static void add_endless_blocks(LLVMValueRef function, struct values *found) {
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  FREED_BY(map_free) struct map can_end = {0};
  FREED_ITEMS ARRAY(LLVMBasicBlockRef) ending = {0};
  for (size_t i = 0; i < cfg.count; i++) {
    if (!successor_count(cfg.nodes[i].block)) {
      map_put(&can_end, cfg.nodes[i].block, true);
      ARRAY_PUSH(ending, cfg.nodes[i].block);
    }
  }
  for (size_t i = 0; i < ending.count; i++) {
    FOR_ITEMS(predecessor, cfg_node(&cfg, ending.items[i])->predecessors) {
      if (!map_get(&can_end, *predecessor))
        ARRAY_PUSH(ending, *predecessor);
      map_put(&can_end, *predecessor, true);
    }
  }
  for (size_t i = 0; i < cfg.count; i++)
    if (!map_get(&can_end, cfg.nodes[i].block))
      ARRAY_PUSH(*found, LLVMBasicBlockAsValue(cfg.nodes[i].block));
}

// Whether the instruction is an indirect call, or calls a function that is only declared. The
// module would not link without that function, and llc can only guess what resources an unknown
// callee needs.
static bool calls_unknown_code(LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
  return callee && !LLVMIsAInlineAsm(callee) && !starts_with(callee_name(instruction), "llvm.") &&
         (!LLVMIsAFunction(callee) || LLVMIsDeclaration(callee));
}

// Whether the instruction is of one of the kinds that undefined_behaviour_find() returns.
static bool is_undefined(LLVMValueRef instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if ((!operand_may_be_poison(instruction, i) && has_undefined_part(operand)) ||
        (is_divisor(instruction, i) && LLVMIsAConstant(operand) && LLVMIsNull(operand)))
      return true;
  }
  return LLVMIsAUnreachableInst(instruction) || calls_unknown_code(instruction) ||
         (LLVMIsAAllocaInst(instruction) && is_read_but_never_written(instruction));
}

struct values undefined_behaviour_find(LLVMModuleRef module) {
  struct values found = {0};
  FOR_FUNCTIONS(function, module)
    add_endless_blocks(function, &found);
  FOR_CODE(instruction, module)
    if (is_undefined(instruction))
      ARRAY_PUSH(found, instruction);
  return found;
}
