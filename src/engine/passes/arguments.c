// The passes that simplify a function's arguments, return value and calling convention:
// `arguments`, `equal-arguments`, `constant-arguments`, `returns` and `conventions`.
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

// Pairs each used argument with the nearest earlier one that is used too and may stand for it.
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
  // Replace later arguments first, so that a chain of replacements ends in the first argument.
  sites_reverse(sites, 0);
}

// Replaces each chosen argument with the site's `other` value. This serves both `equal-arguments`
// and `constant-arguments`.
void apply_argument_values(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    LLVMReplaceAllUsesWith(site->value, site->other);
    function_type_drop_argument(edit, site->value);
  }
}

// An argument reads better than a constant, but a constant may let other instructions fold away.
void list_constant_arguments(struct edit *edit, struct sites *sites) {
  enum { MAX_SIZE_WITHOUT_FOLDING = 4 };
  FOR_FUNCTIONS(function, edit->parsed->module) {
    if (body_size(function) <= MAX_SIZE_WITHOUT_FOLDING || !edit_may_retype(edit, function))
      continue;
    for (int is_one = 0; is_one <= 1; is_one++) {
      FOR_ARGUMENTS(argument, function) {
        LLVMTypeRef type = LLVMTypeOf(argument);
        LLVMValueRef constant = is_one ? constant_one(type) : LLVMConstNull(type);
        // The constant must not become a branch condition, an address or a zero divisor.
        if (constant && type_is_data(type) && may_be_constant(argument, /*is_zero=*/!is_one))
          ADD_SITE(sites, .value = argument, .other = constant);
      }
    }
  }
}

// The `returns` pass makes a function return nothing, return the site's `other` value instead, or
// return right after the instruction that is the site's `value`.
enum { RETURN_VOID, RETURN_OTHER, RETURN_EARLY };
enum { MAX_SIZE_FOR_EARLY_RETURN = 16 };

// Offers to return one member of an aggregate instead of the whole aggregate.
static void list_returned_members(struct sites *sites, LLVMValueRef ret) {
  LLVMValueRef aggregate = LLVMGetOperand(ret, 0);
  for (int steps = 0; steps < MAX_CHAIN_STEPS && LLVMIsAInsertValueInst(aggregate);
       steps++, aggregate = LLVMGetOperand(aggregate, 0))
    ADD_SITE(sites, .value = ret, .other = LLVMGetOperand(aggregate, 1), .kind = RETURN_OTHER);
}

// Offers to return a global variable's address instead of a result computed from it. The failure
// may need only the reference to the variable, and not the load.
static void list_returned_globals(struct edit *edit, struct sites *sites, LLVMValueRef ret) {
  LLVMValueRef result = LLVMGetOperand(ret, 0);
  for (unsigned i = 0; is_instruction(result) && i < operand_count(result); i++)
    if (LLVMIsAGlobalVariable(LLVMGetOperand(result, i)) &&
        may_change_return_type(edit, function_of(ret)))
      ADD_SITE(sites, .value = ret, .other = LLVMGetOperand(result, i), .kind = RETURN_OTHER);
}

// Offers to return each value of a small function with several blocks. The `cuts` pass can return a
// value only if that value dominates the function's only `ret`.
static void list_earlier_values(struct edit *edit, struct sites *sites, LLVMValueRef function) {
  if (LLVMCountBasicBlocks(function) == 1 || body_size(function) > MAX_SIZE_FOR_EARLY_RETURN ||
      !may_change_return_type(edit, function))
    return;
  FOR_BODY(instruction, function)
    if (type_is_data(LLVMTypeOf(instruction)) && !LLVMIsATerminatorInst(instruction))
      ADD_SITE(sites, .value = instruction, .kind = RETURN_EARLY);
}

// Lists the three kinds of site for each function whose return type may change.
void list_returns(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module) {
    if (!edit_may_retype(edit, function))
      continue;
    if (LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function))) != LLVMVoidTypeKind)
      ADD_SITE(sites, .value = function, .kind = RETURN_VOID);
    FOR_BODY(ret, function) {
      if (LLVMIsAReturnInst(ret) && operand_count(ret)) {
        list_returned_members(sites, ret);
        list_returned_globals(edit, sites, ret);
      }
    }
    list_earlier_values(edit, sites, function);
  }
}

// Makes the value's block return the value, and removes the instructions that follow the value.
static void return_early(struct edit *edit, LLVMValueRef value) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(value);
  control_flow_return(edit, block);
  function_type_set_result(edit, function_of(value), LLVMGetBasicBlockTerminator(block), value);
  FREED_ITEMS struct values rest = {0};
  for (LLVMValueRef next = value; !LLVMIsATerminatorInst(next = LLVMGetNextInstruction(next));)
    if (is_removable(next))
      ARRAY_PUSH(rest, next);
  remove_instructions(edit, &rest, INPUTS_SWEPT);
}

void apply_returns(struct edit *edit, const struct sites *chosen) {
  const struct site *site = chosen->items;
  LLVMValueRef function = site->kind == RETURN_VOID ? site->value : function_of(site->value);
  // The old results are noted before the edit, so that the code which computed them can be removed
  // once nothing returns them.
  FREED_ITEMS struct values results = {0};
  FOR_BODY(ret, function)
    if (LLVMIsAReturnInst(ret) && operand_count(ret))
      ARRAY_PUSH(results, LLVMGetOperand(ret, 0));
  if (site->kind == RETURN_EARLY)
    return_early(edit, site->value);
  else
    // A RETURN_VOID site has no `other` value, and a NULL result makes the function void.
    function_type_set_result(edit, function, site->other ? site->value : NULL, site->other);
  remove_dead_values(edit, &results);
}

bool may_change_convention(const struct edit *edit, LLVMValueRef function, bool keeps_uniform) {
  if (!is_entry_point(function))
    return true;
  // The convention sets the register budget. A shader's uniform arguments are marked `inreg`
  // already, and a kernel's get that mark with `keeps_uniform`.
  bool stays_uniform = !LLVMGetFirstParam(function) ||
                       (compat_functions_honour_inreg() && (keeps_uniform || !is_kernel(function)));
  return !edit_guards(edit, GUARD_OCCUPANCY) &&
         (stays_uniform || !edit_guards(edit, GUARD_UNIFORMITY));
}

void make_plain_function(struct edit *edit, LLVMValueRef function, bool keeps_uniform) {
  // Which arguments are uniform depends on the convention. The analysis runs first, so that the
  // rest of the edit still sees the old uniformity.
  if (!LLVMIsDeclaration(function))
    uniformity_analyse(&edit->uniformity, function);
  for (unsigned i = 0; keeps_uniform && is_kernel(function) && i < LLVMCountParams(function); i++)
    if (!attribute_find(function, SLOT_ARGUMENTS + i, "byref"))
      attribute_add_keyword(function, SLOT_ARGUMENTS + i, "inreg");
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  // A call whose convention differs from its callee's is undefined behaviour.
  FREED_ITEMS struct values calls = direct_calls(function);
  for (size_t i = 0; i < calls.count; i++)
    LLVMSetInstructionCallConv(calls.items[i], LLVMCCallConv);
}

// These kinds of site say whether a kernel's arguments stay uniform in the plain function.
enum { DIVERGENT, UNIFORM };

void list_conventions(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (LLVMGetFunctionCallConv(function) != LLVMCCallConv &&
        may_change_convention(edit, function, /*keeps_uniform=*/false))
      ADD_SITE(sites, .value = function, .kind = DIVERGENT);
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (is_kernel(function) && LLVMGetFirstParam(function) && compat_functions_honour_inreg() &&
        may_change_convention(edit, function, /*keeps_uniform=*/true))
      ADD_SITE(sites, .value = function, .kind = UNIFORM);
  // A call gets a site of its own if no function's site would change it: the call is indirect, or
  // its callee is already plain.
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
