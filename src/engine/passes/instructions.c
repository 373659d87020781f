// Passes that remove instructions. They differ in what becomes of results and of inputs.
#include "engine/edit/convergence.h"
#include "engine/edit/function_type.h"
#include "engine/edit/instruction_removal.h"
#include "engine/passes/pass.h"

static void list_where(struct edit *edit, struct sites *sites, bool (*wanted)(LLVMValueRef)) {
  FOR_CODE(instruction, edit->parsed->module)
    if (is_removable(instruction) && wanted(instruction))
      ADD_SITE(sites, .value = instruction);
  sites_reverse(sites, 0);
}

static void remove_chosen(struct edit *edit, const struct sites *chosen, enum inputs inputs) {
  FREED_ITEMS struct values instructions = sites_values(chosen);
  removal_remove(edit, &instructions, inputs);
}

void list_cuts(struct edit *edit, struct sites *sites) {
  list_where(edit, sites, is_removable);
}

void apply_cuts(struct edit *edit, const struct sites *chosen) {
  remove_chosen(edit, chosen, INPUTS_KEPT_ALIVE);
}

static bool has_computed_input(LLVMValueRef instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++)
    if (is_instruction(LLVMGetOperand(instruction, i)))
      return true;
  return false;
}

void list_instructions(struct edit *edit, struct sites *sites) {
  bool cuts_do_the_rest = edit_allows(edit, PASS_cuts);
  list_where(edit, sites, cuts_do_the_rest ? has_computed_input : is_removable);
}

void apply_instructions(struct edit *edit, const struct sites *chosen) {
  remove_chosen(edit, chosen, INPUTS_SWEPT);
}

static bool has_removable_user(LLVMValueRef instruction) {
  FOR_USES(use, instruction)
    if (is_removable(LLVMGetUser(use)))
      return has_computed_input(instruction) || !is_pure(LLVMGetUser(use));
  return false;
}

void list_tails(struct edit *edit, struct sites *sites) {
  list_where(edit, sites, has_removable_user);
}

void apply_tails(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values doomed = sites_values(chosen);
  FREED_BY(map_free) struct map seen = {0};
  for (size_t i = 0; i < doomed.count; i++) {
    FOR_USES(use, doomed.items[i]) {
      LLVMValueRef user = LLVMGetUser(use);
      if (is_removable(user) && !map_get(&seen, user)) {
        map_put(&seen, user, true);
        ARRAY_PUSH(doomed, user);
      }
    }
  }
  removal_remove(edit, &doomed, INPUTS_KEPT_ALIVE);
}

enum { FORWARDED_OPERANDS = 3 };

static bool can_forward(struct edit *edit, LLVMValueRef instruction, unsigned index) {
  if (index >= operand_count(instruction) || !is_removable(instruction) ||
      !LLVMGetFirstUse(instruction))
    return false;
  LLVMValueRef operand = LLVMGetOperand(instruction, index);
  // Another block's value need not reach the phi's users.
  if (LLVMIsAPHINode(instruction) && is_instruction(operand) &&
      LLVMGetInstructionParent(operand) != LLVMGetFirstBasicBlock(function_of(operand)))
    return false;
  return !LLVMIsAFunction(operand) && !LLVMIsAInlineAsm(operand) &&
         (!LLVMIsAConstant(operand) || LLVMIsAGlobalValue(operand)) &&
         !LLVMIsATerminatorInst(operand) && edit_may_replace(edit, instruction, operand);
}

void list_forward(struct edit *edit, struct sites *sites) {
  for (unsigned index = 0; index < FORWARDED_OPERANDS; index++) {
    size_t first = sites->count;
    FOR_CODE(instruction, edit->parsed->module)
      if (can_forward(edit, instruction, index))
        ADD_SITE(sites, .value = instruction, .index = index);
    sites_reverse(sites, first);
  }
}

void apply_forward(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen)
    if (is_instruction(site->value) && can_forward(edit, site->value, site->index))
      removal_replace(edit, site->value, LLVMGetOperand(site->value, site->index));
}

// The nearest earlier instruction of the block, or else an argument, that could stand for it.
static LLVMValueRef earlier_value(struct edit *edit, LLVMValueRef instruction) {
  enum { REACH = 16 };
  LLVMValueRef other = instruction;
  for (int i = 0; i < REACH && (other = LLVMGetPreviousInstruction(other)); i++)
    if (edit_may_replace(edit, instruction, other))
      return other;
  FOR_ARGUMENTS(argument, function_of(instruction))
    if (edit_may_replace(edit, instruction, argument))
      return argument;
  return NULL;
}

enum { EARLIER, ZERO, ONE, REPLACEMENTS };

static LLVMValueRef replacement(struct edit *edit, LLVMValueRef instruction, unsigned kind) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (kind == EARLIER)
    return earlier_value(edit, instruction);
  if (!may_be_constant(instruction, kind == ZERO))
    return NULL;
  return kind == ONE ? constant_one(type) : LLVMConstNull(type);
}

void list_values(struct edit *edit, struct sites *sites) {
  for (unsigned kind = 0; kind < REPLACEMENTS; kind++)
    FOR_CODE(instruction, edit->parsed->module)
      if (is_removable(instruction) && LLVMGetFirstUse(instruction) &&
          !LLVMIsAReturnInst(LLVMGetUser(LLVMGetFirstUse(instruction))) &&
          replacement(edit, instruction, kind))
        ADD_SITE(sites, .value = instruction, .kind = kind);
}

void apply_values(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    LLVMValueRef value =
        is_instruction(site->value) ? replacement(edit, site->value, site->kind) : NULL;
    if (value)
      removal_replace(edit, site->value, value);
  }
}

void list_bundles(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module) {
    bool is_controlled = false;
    FOR_BODY(instruction, function) {
      if (convergence_involves(instruction))
        is_controlled = true;
      else if (LLVMIsACallInst(instruction) && has_bundles(instruction))
        ADD_SITE(sites, .value = instruction);
    }
    if (is_controlled)
      ADD_SITE(sites, .value = function);
  }
}

void apply_bundles(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    if (LLVMIsAFunction(site->value))
      convergence_remove(edit, site->value);
    else
      call_rebuild_plain(edit, site->value);
  }
}
