#include "engine/edit/instruction_removal.h"

#include "engine/edit/function_type.h"
#include "engine/ir/cfg.h"

bool is_lifetime_marker(LLVMValueRef instruction) {
  return starts_with(callee_name(instruction), "llvm.lifetime.");
}

bool may_return_anything(struct edit *edit, LLVMValueRef function) {
  // R600 ignores results, and a shader's result type says which registers it may come from.
  return !is_entry_point(function) && !triple_is_r600(edit->parsed->triple) &&
         !edit_change(edit, function)->has_fixed_type;
}

// The function's only `ret`, if it gives nothing that an instruction computes.
static LLVMValueRef idle_return(LLVMValueRef function) {
  LLVMValueRef found = NULL;
  FOR_BLOCKS(block, function) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(end) && found)
      return NULL;
    found = LLVMIsAReturnInst(end) ? end : found;
  }
  return found && !(operand_count(found) && is_instruction(LLVMGetOperand(found, 0))) ? found
                                                                                      : NULL;
}

static bool try_to_return(struct edit *edit, LLVMValueRef value) {
  LLVMValueRef function = function_of(value);
  const struct change *change = edit_change(edit, function);
  if (change->output || !may_return_anything(edit, function))
    return false;
  LLVMValueRef end = idle_return(function);
  if (!end)
    return false;
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  bool reaches =
      cfg_dominates(&cfg, LLVMGetInstructionParent(value), LLVMGetInstructionParent(end));
  if (reaches)
    function_type_set_result(edit, function, end, value);
  return reaches;
}

void removal_keep_alive(struct edit *edit, LLVMValueRef instruction) {
  if (!type_is_data(LLVMTypeOf(instruction)) || LLVMIsATerminatorInst(instruction) ||
      try_to_return(edit, instruction))
    return;
  LLVMValueRef function = function_of(instruction), place = LLVMGetNextInstruction(instruction);
  while (LLVMIsAPHINode(place) || LLVMIsALandingPadInst(place))
    place = LLVMGetNextInstruction(place);
  struct change *change = edit_change(edit, function);
  bool is_for_gpu = edit->target->tool != TOOL_NONE || is_kernel(function);
  LLVMTypeRef pointer = LLVMPointerType(LLVMTypeOf(instruction), is_for_gpu ? GLOBAL_SPACE : 0);
  if (!change->output || LLVMTypeOf(change->output) != pointer)
    change->output = edit_hole(edit, function, pointer, /*is_uniform=*/true);
  // Of several plain stores through one pointer, only the last would count. A kernel's own
  // parameter may have others.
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

void removal_sweep(struct edit *edit, const struct values *values) {
  FREED_ITEMS struct values work = {0};
  for (size_t i = 0; i < values->count; i++)
    ARRAY_PUSH(work, values->items[i]);
  for (size_t i = 0; i < work.count; i++) {
    LLVMValueRef value = work.items[i];
    if (LLVMIsAArgument(value)) {
      function_type_drop_argument(edit, value);
    } else if (is_instruction(value) && !LLVMGetFirstUse(value) && is_pure(value)) {
      add_operands(&work, value);
      instruction_erase(value);
    } else if (LLVMIsAFunction(value) && LLVMIsDeclaration(value)) {
      map_put(&edit->maybe_unused, value, true);
    }
  }
}

static void fill_hole(struct edit *edit, LLVMValueRef instruction, const struct map *doomed) {
  bool is_needed = false;
  FREED_ITEMS struct values markers = {0};
  FOR_USES(use, instruction) {
    LLVMValueRef user = LLVMGetUser(use);
    if (is_lifetime_marker(user))
      ARRAY_PUSH(markers, user);
    else
      is_needed |= !map_get(doomed, user);
  }
  for (size_t i = 0; i < markers.count; i++)
    if (is_instruction(markers.items[i]))
      instruction_erase(markers.items[i]);
  if (is_needed)
    LLVMReplaceAllUsesWith(instruction, edit_hole_for(edit, function_of(instruction), instruction));
}

void removal_remove(struct edit *edit, const struct values *instructions, enum inputs inputs) {
  FREED_BY(map_free) struct map doomed = values_set(instructions);
  FREED_ITEMS struct values operands = {0};

  for (size_t i = 0; i < instructions->count; i++)
    if (is_instruction(instructions->items[i]))
      fill_hole(edit, instructions->items[i], &doomed);
  for (size_t i = 0; i < instructions->count; i++) {
    if (is_instruction(instructions->items[i])) {
      add_operands(&operands, instructions->items[i]);
      instruction_erase(instructions->items[i]);
    }
  }
  if (inputs == INPUTS_SWEPT)
    removal_sweep(edit, &operands);
  for (size_t i = 0; inputs == INPUTS_KEPT_ALIVE && i < operands.count; i++)
    if (is_instruction(operands.items[i]) && !LLVMGetFirstUse(operands.items[i]))
      removal_keep_alive(edit, operands.items[i]);
}

void removal_replace(struct edit *edit, LLVMValueRef instruction, LLVMValueRef replacement) {
  FOR_USES(use, instruction)
    if (is_lifetime_marker(LLVMGetUser(use)))
      instruction_erase(LLVMGetUser(use));
  LLVMReplaceAllUsesWith(instruction, replacement);
  removal_remove(edit, &(struct values){&instruction, 1}, INPUTS_SWEPT);
}
