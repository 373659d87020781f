#include "engine/edit/function_type.h"

#include "engine/compat.h"
#include "engine/ir/attributes.h"

#include <llvm-c/Comdat.h>
#include <stdlib.h>

// A new argument makes each caller need a new argument too, which would never end in a cycle of
// calls. Callers more than this many calls away from the edited function pass constants instead.
enum { MAX_DEPTH = 8 };

void function_type_drop_argument(struct edit *edit, LLVMValueRef argument) {
  map_put(&edit_change(edit, function_of(argument))->dropped_arguments, argument, true);
}

void function_type_drop_unused(struct edit *edit, LLVMValueRef function) {
  FOR_ARGUMENTS(argument, function)
    function_type_drop_argument(edit, argument);
}

void function_type_set_result(struct edit *edit, LLVMValueRef function, LLVMValueRef end,
                              LLVMValueRef value) {
  LLVMTypeRef type = value ? LLVMTypeOf(value) : LLVMVoidTypeInContext(edit->parsed->context);
  edit_change(edit, function)->result = type;
  FOR_BLOCKS(block, function) {
    LLVMValueRef old = LLVMGetBasicBlockTerminator(block);
    if (old != end && !LLVMIsAReturnInst(old))
      continue;
    LLVMValueRef result = !value || old == end ? value : edit_hole_for(edit, function, value);
    LLVMBuilderRef builder = edit_builder_at(edit, NULL, old);
    edit_supersede(edit, old, result ? LLVMBuildRet(builder, result) : LLVMBuildRetVoid(builder));
  }
}

// The plan for a function's new type: which old arguments stay, and which holes become arguments.
struct new_type {
  ARRAY(unsigned) kept;
  ARRAY(struct hole) added;
  LLVMTypeRef type;
  bool keeps_result, keeps_positions;
};

// Plans the new type. An argument goes only if it was marked and has no uses, and a hole becomes an
// argument only if it still has uses.
static struct new_type plan_new_type(const struct change *change) {
  struct new_type plan = {0};
  LLVMValueRef function = change->function;
  FREED_ITEMS ARRAY(LLVMTypeRef) types = {0};
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMValueRef argument = LLVMGetParam(function, i);
    if (LLVMGetFirstUse(argument) || !map_get(&change->dropped_arguments, argument)) {
      ARRAY_PUSH(plan.kept, i);
      ARRAY_PUSH(types, LLVMTypeOf(argument));
    }
  }
  for (size_t i = 0; i < change->holes.count; i++) {
    if (LLVMGetFirstUse(change->holes.items[i].placeholder)) {
      ARRAY_PUSH(plan.added, change->holes.items[i]);
      ARRAY_PUSH(types, LLVMTypeOf(change->holes.items[i].placeholder));
    }
  }
  LLVMTypeRef old = LLVMGlobalGetValueType(function);
  LLVMTypeRef result = change->result ? change->result : LLVMGetReturnType(old);
  plan.keeps_result = result == LLVMGetReturnType(old);
  plan.keeps_positions = plan.kept.count == LLVMCountParams(function);
  plan.type =
      LLVMFunctionType(result, types.items, (unsigned)types.count, LLVMIsFunctionVarArg(old));
  return plan;
}

static void copy_slot_attributes(LLVMValueRef from, unsigned from_slot, LLVMValueRef to,
                                 unsigned to_slot) {
  FREED_ITEMS struct attributes attributes = attributes_at(from, from_slot);
  for (size_t i = 0; i < attributes.count; i++)
    attribute_add(to, to_slot, attributes.items[i]);
}

// Copies the attributes of a function or call to its rebuilt version, except those that the new
// type makes invalid. With `marks_uniform`, new uniform arguments get inreg.
static void copy_attributes(const struct edit *edit, const struct new_type *plan, LLVMValueRef from,
                            LLVMValueRef to, bool marks_uniform) {
  copy_slot_attributes(from, SLOT_FUNCTION, to, SLOT_FUNCTION);
  // allocsize names arguments by their positions.
  if (!plan->keeps_positions)
    attribute_remove_keyword(to, SLOT_FUNCTION, "allocsize");
  if (plan->keeps_result)
    copy_slot_attributes(from, SLOT_RESULT, to, SLOT_RESULT);
  unsigned slot = SLOT_ARGUMENTS;
  for (size_t i = 0; i < plan->kept.count; i++, slot++) {
    copy_slot_attributes(from, SLOT_ARGUMENTS + plan->kept.items[i], to, slot);
    if (!plan->keeps_result) {
      attribute_remove_keyword(to, slot, "returned");
      attribute_remove_keyword(to, slot, "sret");
    }
  }
  for (size_t i = 0; i < plan->added.count; i++, slot++)
    if (plan->added.items[i].is_uniform && marks_uniform && !edit->all_divergent)
      attribute_add_keyword(to, slot, "inreg");
}

// Whether inreg makes an argument of this function uniform.
static bool honours_inreg(const struct edit *edit, LLVMValueRef function) {
  // With TOOL_NONE, only the user's script judges, and the target may not be AMDGPU. A kernel's
  // arguments are uniform without inreg.
  return edit->target->tool != TOOL_NONE && !is_kernel(function) &&
         !triple_is_r600(edit->parsed->triple) &&
         (is_shader(function) || compat_functions_honour_inreg());
}

static void copy_properties(LLVMValueRef from, LLVMValueRef to) {
  LLVMSetFunctionCallConv(to, LLVMGetFunctionCallConv(from));
  LLVMSetLinkage(to, LLVMGetLinkage(from));
  LLVMSetVisibility(to, LLVMGetVisibility(from));
  LLVMSetUnnamedAddress(to, LLVMGetUnnamedAddress(from));
  LLVMSetAlignment(to, LLVMGetAlignment(from));
  LLVMSetComdat(to, LLVMGetComdat(from));
  LLVMSetGC(to, LLVMGetGC(from));
  if (LLVMGetSection(from))
    LLVMSetSection(to, LLVMGetSection(from));
  if (LLVMHasPersonalityFn(from))
    LLVMSetPersonalityFn(to, LLVMGetPersonalityFn(from));
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
  for (unsigned i = 0; i < count; i++)
    LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                          LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
}

// Creates a function of the planned type, and moves the name, properties and body of `old` to it.
// The calls still refer to `old`.
static LLVMValueRef move_to_new_function(struct edit *edit, const struct new_type *plan,
                                         LLVMValueRef old) {
  LLVMValueRef fresh = LLVMAddFunction(edit->parsed->module, "", plan->type);
  FREED char *name = xstrdup(*value_name(old) ? value_name(old) : "func");
  value_set_name(old, "");
  value_set_name(fresh, name);
  copy_properties(old, fresh);
  copy_attributes(edit, plan, old, fresh, honours_inreg(edit, old));
  unsigned position = 0;
  for (size_t i = 0; i < plan->kept.count; i++, position++) {
    LLVMValueRef argument = LLVMGetParam(old, plan->kept.items[i]);
    value_set_name(LLVMGetParam(fresh, position), value_name(argument));
    LLVMReplaceAllUsesWith(argument, LLVMGetParam(fresh, position));
  }
  for (size_t i = 0; i < plan->added.count; i++, position++)
    LLVMReplaceAllUsesWith(plan->added.items[i].placeholder, LLVMGetParam(fresh, position));
  FOR_ARGUMENTS(argument, old)
    // Debug records may still refer to a dropped argument.
    LLVMReplaceAllUsesWith(argument, LLVMGetPoison(LLVMTypeOf(argument)));
  FOR_BLOCKS(block, old) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(fresh, block);
  }
  return fresh;
}

// Replaces a call with a call of the rebuilt `callee`. Each new argument becomes a hole in the
// caller, except that a recursive call passes its own argument on.
static void rebuild_call(struct edit *edit, const struct new_type *plan, LLVMValueRef call,
                         LLVMValueRef callee, unsigned depth) {
  LLVMValueRef caller = function_of(call);
  struct change *change = edit_change(edit, caller);
  // A caller with no change of type pending is changed only for this callee's sake, so it is one
  // call further from the edited function; see MAX_DEPTH.
  if (!change->holes.count && !change->result && !change->dropped_arguments.count) {
    change->depth = depth + 1;
    change->has_fixed_type |= depth >= MAX_DEPTH;
  }
  FREED_ITEMS struct values arguments = {0};
  for (size_t i = 0; i < plan->kept.count; i++)
    ARRAY_PUSH(arguments, LLVMGetOperand(call, plan->kept.items[i]));
  for (size_t i = 0; i < plan->added.count; i++) {
    const struct hole *hole = &plan->added.items[i];
    LLVMValueRef passed =
        caller == callee ? LLVMGetParam(callee, (unsigned)arguments.count)
                         : edit_hole(edit, caller, LLVMTypeOf(hole->placeholder), hole->is_uniform);
    ARRAY_PUSH(arguments, passed);
  }
  // The variadic arguments stay last, after the new ones.
  unsigned fixed = LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
  for (unsigned i = fixed; i < LLVMGetNumArgOperands(call); i++)
    ARRAY_PUSH(arguments, LLVMGetOperand(call, i));
  LLVMValueRef fresh = compat_build_call(edit_builder_at(edit, NULL, call), plan->type, callee,
                                         arguments.items, (unsigned)arguments.count, call);
  LLVMSetInstructionCallConv(fresh, LLVMGetInstructionCallConv(call));
  copy_attributes(edit, plan, call, fresh, honours_inreg(edit, callee));
  unsigned variadic = LLVMGetNumArgOperands(call) - fixed;
  for (unsigned i = 0; i < variadic; i++)
    copy_slot_attributes(call, SLOT_ARGUMENTS + fixed + i, fresh,
                         SLOT_ARGUMENTS + (unsigned)arguments.count - variadic + i);
  // The new call returns another type, so the users of the old result get a hole.
  if (!plan->keeps_result && LLVMGetFirstUse(call))
    LLVMReplaceAllUsesWith(call, edit_hole(edit, caller, LLVMTypeOf(call), /*is_uniform=*/false));
  edit_supersede(edit, call, fresh);
}

void function_type_rebuild(struct edit *edit, struct change *change) {
  if (change->has_fixed_type)
    return;
  struct new_type plan = plan_new_type(change);
  LLVMValueRef old = change->function;
  // The change is forgotten so that it is not applied twice. That also drops the function's
  // position in the module, which is put back below for the old or the rebuilt function.
  uintptr_t rank = map_get(&edit->original_position, old);
  edit_forget(edit, old);
  if (!plan.keeps_result || !plan.keeps_positions || plan.added.count) {
    LLVMValueRef fresh = move_to_new_function(edit, &plan, old);
    FREED_ITEMS struct values calls = direct_calls(old);
    for (size_t i = 0; i < calls.count; i++)
      rebuild_call(edit, &plan, calls.items[i], fresh, change->depth);
    // The remaining uses take the function's address. The cast is for releases with typed pointers.
    LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(fresh, LLVMTypeOf(old)));
    LLVMDeleteFunction(old);
    old = fresh;
  }
  map_put(&edit->original_position, old, rank);
  free(plan.kept.items);
  free(plan.added.items);
}

void call_strip_bundles(struct edit *edit, LLVMValueRef call) {
  FREED_ITEMS struct values arguments = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    ARRAY_PUSH(arguments, LLVMGetOperand(call, i));
  LLVMValueRef fresh = compat_build_call(
      edit_builder_at(edit, NULL, call), LLVMGetCalledFunctionType(call), LLVMGetCalledValue(call),
      arguments.items, (unsigned)arguments.count, /*model=*/NULL);
  LLVMSetInstructionCallConv(fresh, LLVMGetInstructionCallConv(call));
  for (unsigned slot = 0; slot < attribute_slots(call); slot++)
    copy_slot_attributes(call, slot, fresh, slot);
  edit_supersede(edit, call, fresh);
}
