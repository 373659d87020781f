#include "engine/ir/undefined_behaviour.h"

#include "engine/ir/cfg.h"
#include "engine/ir/values.h"
#include "support/text.h"

// Vectors and aggregates are built up from poison, and a shuffle or an extraction picks its lanes.
static bool may_be_undefined(LLVMValueRef instruction, unsigned index) {
  return LLVMIsAShuffleVectorInst(instruction) ||
         (index == 0 &&
          (LLVMIsAInsertElementInst(instruction) || LLVMIsAInsertValueInst(instruction) ||
           LLVMIsAExtractElementInst(instruction)));
}

static bool has_undefined_part(LLVMValueRef value) {
  unsigned lanes =
      value_type_kind(value) == LLVMVectorTypeKind ? LLVMGetVectorSize(LLVMTypeOf(value)) : 1;
  for (; lanes && LLVMIsAInsertElementInst(value); lanes--)
    value = LLVMGetOperand(value, 0);
  return lanes && LLVMIsUndef(value);
}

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
      else if (LLVMIsALoadInst(user))
        is_read = true;
      else if (!starts_with(callee_name(user), "llvm.lifetime."))
        return false;
    }
  }
  return is_read;
}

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
    FOR_ITEMS(before, cfg_node(&cfg, ending.items[i])->predecessors) {
      if (!map_get(&can_end, *before))
        ARRAY_PUSH(ending, *before);
      map_put(&can_end, *before, true);
    }
  }
  for (size_t i = 0; i < cfg.count; i++)
    if (!map_get(&can_end, cfg.nodes[i].block))
      ARRAY_PUSH(*found, LLVMBasicBlockAsValue(cfg.nodes[i].block));
}

// It would not link, and llc can only guess what it needs.
static bool calls_unknown_code(LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
  return callee && !LLVMIsAInlineAsm(callee) && !starts_with(callee_name(instruction), "llvm.") &&
         (!LLVMIsAFunction(callee) || LLVMIsDeclaration(callee));
}

static bool is_undefined(LLVMValueRef instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if ((!may_be_undefined(instruction, i) && has_undefined_part(operand)) ||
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
