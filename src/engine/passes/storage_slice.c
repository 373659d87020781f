#include "engine/passes/storage_slice.h"

#include "engine/edit/control_flow.h"
#include "engine/edit/control_flow_repair.h"
#include "engine/edit/instruction_removal.h"
#include "engine/edit/symbol_removal.h"
#include "engine/ir/cfg.h"

// Returns the alloca or global variable that a pointer is computed from, or NULL.
static LLVMValueRef underlying_object(LLVMValueRef pointer) {
  for (int steps = 0; pointer && steps < MAX_CHAIN_STEPS &&
                      (LLVMIsAGetElementPtrInst(pointer) || LLVMIsACastInst(pointer) ||
                       LLVMIsAConstantExpr(pointer));
       steps++)
    pointer = LLVMGetOperand(pointer, 0);
  return pointer && (LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer)) ? pointer : NULL;
}

// Adds `user` to `kept`, along with the instructions that compute its `pointer` operand.
static void keep_with_address(struct map *kept, LLVMValueRef user, LLVMValueRef pointer) {
  map_put(kept, user, true);
  for (; is_instruction(pointer) && !map_get(kept, pointer); pointer = LLVMGetOperand(pointer, 0))
    map_put(kept, pointer, true);
}

// Returns the set of instructions to keep: one call of each defined callee, and one access to each
// variable. A store is the preferred access, because it needs no user to keep it alive.
static struct map instructions_to_keep(LLVMValueRef function) {
  struct map kept = {0};
  FREED_BY(map_free) struct map is_covered = {0};
  FOR_BODY(call, function) {
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
    if (callee && LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee) &&
        !map_get(&is_covered, callee)) {
      map_put(&is_covered, callee, true);
      map_put(&kept, call, true);
    }
  }
  // The first round looks only at stores. The second takes any access or call for the variables
  // that no store has covered.
  for (int round = 0; round < 2; round++) {
    FOR_BODY(user, function) {
      bool is_access =
          round ? LLVMIsACallInst(user) || accessed_pointer(user) : LLVMIsAStoreInst(user) != NULL;
      for (unsigned i = 0; is_access && !is_lifetime_marker(user) && i < operand_count(user); i++) {
        LLVMValueRef storage = underlying_object(LLVMGetOperand(user, i));
        if (storage && !map_get(&is_covered, storage)) {
          map_put(&is_covered, storage, true);
          keep_with_address(&kept, user, LLVMGetOperand(user, i));
        }
      }
    }
  }
  return kept;
}

// Turns the function into straight-line code that holds only the instructions to keep.
static void slice_function(struct edit *edit, LLVMValueRef function) {
  FREED_BY(map_free) struct map kept = instructions_to_keep(function);
  FREED_ITEMS struct values rest = {0};
  control_flow_flatten(edit, function);
  FOR_BODY(instruction, function)
    if (!map_get(&kept, instruction) && !is_structural(instruction))
      ARRAY_PUSH(rest, instruction);
  // Whatever is not in `rest` must stay as it is, so the operands are neither swept nor stored.
  remove_instructions(edit, &rest, INPUTS_LEFT);
  control_flow_repair(edit, function);
  // The compiler would drop an unused load, and the variable with it, unless the load is volatile.
  FOR_BODY(instruction, function)
    if (map_get(&kept, instruction) && LLVMIsALoadInst(instruction) &&
        !LLVMGetFirstUse(instruction))
      LLVMSetVolatile(instruction, true);
}

void storage_slice_keep(struct edit *edit, LLVMValueRef root) {
  symbols_keep_only(edit, root, /*deep=*/true);
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (!LLVMIsDeclaration(function) && has_only_simple_terminators(function))
      slice_function(edit, function);
}
