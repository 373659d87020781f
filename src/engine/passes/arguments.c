// Passes over a function's arguments, result and calling convention.
#include "engine/compat.h"
#include "engine/edit/control_flow.h"
#include "engine/edit/function_type.h"
#include "engine/edit/instruction_removal.h"
#include "engine/ir/attributes.h"
#include "engine/passes/pass.h"

void list_arguments(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (edit_may_retype(edit, function))
      FOR_ARGUMENTS(argument, function)
        if (!LLVMGetFirstUse(argument))
          ADD_SITE(sites, .value = argument);
}

void apply_arguments(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen)
    function_type_drop_argument(edit, site->value);
}

void list_equal_arguments(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module) {
    if (LLVMIsDeclaration(function) || !edit_may_retype(edit, function))
      continue;
    FOR_ARGUMENTS(argument, function) {
      LLVMValueRef earlier = LLVMGetPreviousParam(argument);
      while (earlier && !(LLVMGetFirstUse(earlier) && edit_may_replace(edit, argument, earlier)))
        earlier = LLVMGetPreviousParam(earlier);
      if (earlier && LLVMGetFirstUse(argument))
        ADD_SITE(sites, .value = argument, .other = earlier);
    }
  }
  sites_reverse(sites, 0); // so that a chain of them ends in the first
}

void apply_argument_values(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    LLVMReplaceAllUsesWith(site->value, site->other);
    function_type_drop_argument(edit, site->value);
  }
}

// An argument reads better than a constant, but a constant may let other instructions fold away.
void list_constant_arguments(struct edit *edit, struct sites *sites) {
  enum { NOTHING_TO_FOLD = 4 };
  FOR_FUNCTIONS(function, edit->parsed->module) {
    if (body_size(function) <= NOTHING_TO_FOLD || !edit_may_retype(edit, function))
      continue;
    for (int is_one = 0; is_one <= 1; is_one++) {
      FOR_ARGUMENTS(argument, function) {
        LLVMTypeRef type = LLVMTypeOf(argument);
        LLVMValueRef constant = is_one ? constant_one(type) : LLVMConstNull(type);
        if (constant && type_is_data(type) && may_be_constant(argument, !is_one))
          ADD_SITE(sites, .value = argument, .other = constant);
      }
    }
  }
}

enum { NOTHING, INSTEAD, EARLIER };
enum { MAX_EARLIER_VALUES = 16 };

static void list_members(struct sites *sites, LLVMValueRef end) {
  LLVMValueRef whole = LLVMGetOperand(end, 0);
  for (int steps = 0; steps < MAX_CHAIN_STEPS && LLVMIsAInsertValueInst(whole);
       steps++, whole = LLVMGetOperand(whole, 0))
    ADD_SITE(sites, .value = end, .other = LLVMGetOperand(whole, 1), .kind = INSTEAD);
}

// What matters about a load may be only the variable that it names.
static void list_addresses(struct edit *edit, struct sites *sites, LLVMValueRef end) {
  LLVMValueRef result = LLVMGetOperand(end, 0);
  for (unsigned i = 0; is_instruction(result) && i < operand_count(result); i++)
    if (LLVMIsAGlobalVariable(LLVMGetOperand(result, i)) &&
        may_return_anything(edit, function_of(end)))
      ADD_SITE(sites, .value = end, .other = LLVMGetOperand(result, i), .kind = INSTEAD);
}

// Where `cuts` has no say: the value's block does not end in the function's only return.
static void list_earlier_values(struct edit *edit, struct sites *sites, LLVMValueRef function) {
  if (LLVMCountBasicBlocks(function) == 1 || body_size(function) > MAX_EARLIER_VALUES ||
      !may_return_anything(edit, function))
    return;
  FOR_BODY(instruction, function)
    if (type_is_data(LLVMTypeOf(instruction)) && !LLVMIsATerminatorInst(instruction))
      ADD_SITE(sites, .value = instruction, .kind = EARLIER);
}

void list_returns(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module) {
    if (!edit_may_retype(edit, function))
      continue;
    if (LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function))) != LLVMVoidTypeKind)
      ADD_SITE(sites, .value = function, .kind = NOTHING);
    FOR_BODY(end, function) {
      if (LLVMIsAReturnInst(end) && operand_count(end)) {
        list_members(sites, end);
        list_addresses(edit, sites, end);
      }
    }
    list_earlier_values(edit, sites, function);
  }
}

static void return_early(struct edit *edit, LLVMValueRef value) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(value);
  control_flow_return(edit, block);
  function_type_set_result(edit, function_of(value), LLVMGetBasicBlockTerminator(block), value);
  FREED_ITEMS struct values rest = {0};
  for (LLVMValueRef next = value; !LLVMIsATerminatorInst(next = LLVMGetNextInstruction(next));)
    if (is_removable(next))
      ARRAY_PUSH(rest, next);
  removal_remove(edit, &rest, INPUTS_SWEPT);
}

void apply_returns(struct edit *edit, const struct sites *chosen) {
  const struct site *site = chosen->items;
  LLVMValueRef function = site->kind == NOTHING ? site->value : function_of(site->value);
  FREED_ITEMS struct values results = {0};
  FOR_BODY(end, function)
    if (LLVMIsAReturnInst(end) && operand_count(end))
      ARRAY_PUSH(results, LLVMGetOperand(end, 0));
  if (site->kind == EARLIER)
    return_early(edit, site->value);
  else
    function_type_set_result(edit, function, site->other ? site->value : NULL, site->other);
  removal_sweep(edit, &results);
}

bool may_change_convention(const struct edit *edit, LLVMValueRef function) {
  // The convention sets the register budget, and which registers results may come from.
  return !is_entry_point(function) || !edit_guards(edit, GUARD_UNIFORMITY | GUARD_OCCUPANCY) ||
         (!edit_guards(edit, GUARD_OCCUPANCY) && !LLVMGetFirstParam(function));
}

void make_plain_function(struct edit *edit, LLVMValueRef function, bool keeps_uniform) {
  if (!LLVMIsDeclaration(function))
    uniformity_analyse(&edit->uniformity, function);
  for (unsigned i = 0; keeps_uniform && is_kernel(function) && i < LLVMCountParams(function); i++)
    if (!attribute_find(function, SLOT_ARGUMENTS + i, "byref"))
      attribute_add_keyword(function, SLOT_ARGUMENTS + i, "inreg");
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  FREED_ITEMS struct values calls = direct_calls(function);
  for (size_t i = 0; i < calls.count; i++)
    LLVMSetInstructionCallConv(calls.items[i], LLVMCCallConv);
}

enum { DIVERGENT, UNIFORM };

void list_conventions(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (LLVMGetFunctionCallConv(function) != LLVMCCallConv && may_change_convention(edit, function))
      ADD_SITE(sites, .value = function, .kind = DIVERGENT);
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (is_kernel(function) && LLVMGetFirstParam(function) && compat_functions_honour_inreg() &&
        may_change_convention(edit, function))
      ADD_SITE(sites, .value = function, .kind = UNIFORM);
  FOR_CODE(call, edit->parsed->module)
    if (LLVMIsACallInst(call) && LLVMGetInstructionCallConv(call) != LLVMCCallConv &&
        (!*callee_name(call) || LLVMGetFunctionCallConv(LLVMGetCalledValue(call)) == LLVMCCallConv))
      ADD_SITE(sites, .value = call);
}

void apply_conventions(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    if (LLVMIsAFunction(site->value))
      make_plain_function(edit, site->value, site->kind == UNIFORM);
    else
      LLVMSetInstructionCallConv(site->value, LLVMCCallConv);
  }
}
