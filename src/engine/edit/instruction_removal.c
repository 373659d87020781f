#include "engine/edit/instruction_removal.h"

#include "engine/edit/function_type.h"
#include "engine/ir/cfg.h"

bool is_lifetime_marker(LLVMValueRef instruction) {
  return starts_with(callee_name(instruction), "llvm.lifetime.");
}

bool may_change_return_type(struct edit *edit, LLVMValueRef function) {
  // R600 ignores results, and a shader's result type says which registers it may come from.
  return !is_entry_point(function) && !triple_is_r600(edit->parsed->triple) &&
         !edit_change(edit, function)->has_fixed_type;
}

// Returns the function's only `ret`, provided that it does not return an instruction's result.
// Otherwise returns NULL.
static LLVMValueRef find_spare_return(LLVMValueRef function) {
  LLVMValueRef found = NULL;
  FOR_BLOCKS(block, function) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(terminator) && found)
      return NULL;
    found = LLVMIsAReturnInst(terminator) ? terminator : found;
  }
  return found && !(operand_count(found) && is_instruction(LLVMGetOperand(found, 0))) ? found
                                                                                      : NULL;
}

// Makes the function return the value if that is possible, and reports whether it did.
static bool try_to_return(struct edit *edit, LLVMValueRef value) {
  LLVMValueRef function = function_of(value);
  const struct change *change = edit_change(edit, function);
  // Once the edit stores values of this function through a pointer, further values are stored too.
  if (change->output || !may_change_return_type(edit, function))
    return false;
  LLVMValueRef terminator = find_spare_return(function);
  if (!terminator)
    return false;
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  bool dominates_return =
      cfg_dominates(&cfg, LLVMGetInstructionParent(value), LLVMGetInstructionParent(terminator));
  if (dominates_return)
    function_type_set_result(edit, function, terminator, value);
  return dominates_return;
}

void removal_keep_alive(struct edit *edit, LLVMValueRef instruction) {
  if (!type_is_data(LLVMTypeOf(instruction)) || LLVMIsATerminatorInst(instruction) ||
      try_to_return(edit, instruction))
    return;
  // The store follows the instruction, but must not come among the phis or before a landing pad.
  LLVMValueRef function = function_of(instruction), place = LLVMGetNextInstruction(instruction);
  while (LLVMIsAPHINode(place) || LLVMIsALandingPadInst(place))
    place = LLVMGetNextInstruction(place);
  struct change *change = edit_change(edit, function);
  // With TOOL_NONE, only the user's script judges, and the target may have no global address space.
  bool is_for_gpu = edit->target->tool != TOOL_NONE || is_kernel(function);
  LLVMTypeRef pointer = LLVMPointerType(LLVMTypeOf(instruction), is_for_gpu ? GLOBAL_SPACE : 0);
  if (!change->output || LLVMTypeOf(change->output) != pointer)
    change->output = edit_hole(edit, function, pointer, /*is_uniform=*/true);
  // Of several plain stores through one pointer, the compiler would keep only the last, so make
  // them volatile. If the pointer is a kernel's own parameter, the kernel may already store through
  // it.
  LLVMUseRef earlier = LLVMIsAInstruction(change->output) ? LLVMGetFirstUse(change->output) : NULL;
  if (earlier && LLVMIsAStoreInst(LLVMGetUser(earlier)))
    LLVMSetVolatile(LLVMGetUser(earlier), true);
  LLVMSetVolatile(LLVMBuildStore(edit_builder_at(edit, NULL, place), instruction, change->output),
                  earlier || LLVMIsAArgument(change->output));
}

static void add_operands(struct values *values, LLVMValueRef user) {
  for (unsigned i = 0; i < operand_count(user); i++)
    ARRAY_PUSH(*values, LLVMGetOperand(user, i));
}

void remove_dead_values(struct edit *edit, const struct values *values) {
  FREED_ITEMS struct values worklist = {0};
  for (size_t i = 0; i < values->count; i++)
    ARRAY_PUSH(worklist, values->items[i]);
  for (size_t i = 0; i < worklist.count; i++) {
    LLVMValueRef value = worklist.items[i];
    if (LLVMIsAArgument(value)) {
      function_type_drop_argument(edit, value);
    } else if (is_instruction(value) && !LLVMGetFirstUse(value) && is_pure(value)) {
      add_operands(&worklist, value);
      instruction_erase(value);
    } else if (LLVMIsAFunction(value) && LLVMIsDeclaration(value)) {
      map_put(&edit->maybe_unused, value, true);
    }
  }
}

// Gives a hole to the users of the instruction if any of them stays, and erases the instruction's
// lifetime markers.
static void replace_uses_with_hole(struct edit *edit, LLVMValueRef instruction,
                                   const struct map *to_remove) {
  bool is_needed = false;
  FREED_ITEMS struct values markers = {0};
  FOR_USES(use, instruction) {
    LLVMValueRef user = LLVMGetUser(use);
    if (is_lifetime_marker(user))
      ARRAY_PUSH(markers, user);
    else
      is_needed |= !map_get(to_remove, user);
  }
  for (size_t i = 0; i < markers.count; i++)
    if (is_instruction(markers.items[i]))
      instruction_erase(markers.items[i]);
  if (is_needed)
    LLVMReplaceAllUsesWith(instruction, edit_hole_for(edit, function_of(instruction), instruction));
}

void remove_instructions(struct edit *edit, const struct values *instructions, enum inputs inputs) {
  FREED_BY(map_free) struct map to_remove = values_set(instructions);
  FREED_ITEMS struct values operands = {0};

  // All holes are made before any instruction of the set is erased, as erasing turns its uses into
  // poison. is_instruction() skips those that are erased already.
  for (size_t i = 0; i < instructions->count; i++)
    if (is_instruction(instructions->items[i]))
      replace_uses_with_hole(edit, instructions->items[i], &to_remove);
  for (size_t i = 0; i < instructions->count; i++) {
    if (is_instruction(instructions->items[i])) {
      add_operands(&operands, instructions->items[i]);
      instruction_erase(instructions->items[i]);
    }
  }
  if (inputs == INPUTS_SWEPT)
    remove_dead_values(edit, &operands);
  for (size_t i = 0; inputs == INPUTS_KEPT_ALIVE && i < operands.count; i++)
    if (is_instruction(operands.items[i]) && !LLVMGetFirstUse(operands.items[i]))
      removal_keep_alive(edit, operands.items[i]);
}

void removal_replace(struct edit *edit, LLVMValueRef instruction, LLVMValueRef replacement) {
  // A lifetime marker must name an alloca, which the replacement may not be.
  FOR_USES(use, instruction)
    if (is_lifetime_marker(LLVMGetUser(use)))
      instruction_erase(LLVMGetUser(use));
  LLVMReplaceAllUsesWith(instruction, replacement);
  remove_instructions(edit, &(struct values){&instruction, 1}, INPUTS_SWEPT);
}
