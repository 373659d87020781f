#include "engine/edit/edit_context.h"

#include "engine/compat.h"
#include "engine/ir/calls.h"
#include "protocol/guards.h"

#include <llvm-c/DebugInfo.h>

// Once a function has this many holes, further holes share their arguments. Thousands of arguments
// would slow down every later test.
enum { MAX_HOLES = 48 };

void edit_start(struct edit *edit) {
  edit->builder = compat_create_builder(edit->parsed->module);
  // A rebuilt function lands at the end of the module, so the order is recorded here, and restored
  // when the module is printed.
  uintptr_t rank = 0;
  FOR_FUNCTIONS(function, edit->parsed->module)
    map_put(&edit->original_position, function, ++rank);
}

bool edit_may_retype(const struct edit *edit, LLVMValueRef function) {
  return function_type_can_change(function) &&
         !(edit_guards(edit, GUARD_PARAMETERS) && is_entry_point(function));
}

void edit_drop_guarded_renamings(const struct edit *edit, struct renamings *renamings) {
  if (edit_guards(edit, GUARD_KERNEL_NAMES))
    ARRAY_KEEP(renaming, *renamings, !is_entry_point(renaming->value));
}

struct change *edit_change(struct edit *edit, LLVMValueRef function) {
  struct change *change = map_get_pointer(&edit->change_of, function);
  if (!change) {
    change = xcalloc(1, sizeof *change);
    change->function = function;
    change->has_fixed_type = !edit_may_retype(edit, function);
    map_put(&edit->change_of, function, (uintptr_t)change);
    ARRAY_PUSH(edit->changes, change);
  }
  return change;
}

void edit_forget(struct edit *edit, LLVMValueRef function) {
  struct change *change = map_get_pointer(&edit->change_of, function);
  if (change) {
    change->function = NULL;
    map_put(&edit->change_of, function, 0);
  }
  map_put(&edit->original_position, function, 0);
  map_put(&edit->maybe_unused, function, false);
}

// Returns an existing hole of this type and uniformity, or NULL. The holes are reused in turn.
static LLVMValueRef reuse_hole(struct change *change, LLVMTypeRef type, bool is_uniform) {
  for (size_t tries = 0; tries < change->holes.count; tries++) {
    const struct hole *hole = &change->holes.items[change->holes_reused++ % change->holes.count];
    if (LLVMTypeOf(hole->placeholder) == type && hole->is_uniform == is_uniform)
      return hole->placeholder;
  }
  return NULL;
}

LLVMValueRef edit_hole(struct edit *edit, LLVMValueRef function, LLVMTypeRef type,
                       bool is_uniform) {
  struct change *change = edit_change(edit, function);
  // In a release that ignores inreg on a plain function, a new argument is always divergent. If
  // uniform values must stay uniform, such a hole becomes zero below.
  bool would_diverge = is_uniform && !is_entry_point(function) && !compat_functions_honour_inreg();
  // A kernel that is to run must not get a null pointer.
  if (change->has_fixed_type && edit_guards(edit, GUARD_PARAMETERS) &&
      LLVMGetTypeKind(type) == LLVMPointerTypeKind)
    FOR_ARGUMENTS(argument, function)
      if (LLVMTypeOf(argument) == type)
        return argument;
  if (change->has_fixed_type || !type_is_data(type) ||
      (would_diverge && edit_guards(edit, GUARD_UNIFORMITY)))
    return LLVMConstNull(type);
  LLVMValueRef placeholder =
      change->holes.count >= MAX_HOLES ? reuse_hole(change, type, is_uniform) : NULL;
  if (placeholder)
    return placeholder;
  // The placeholder only needs to be a distinct value of the type. The builder cannot fold a freeze
  // to a constant, and without a position it leaves the instruction outside any block.
  LLVMClearInsertionPosition(edit->builder);
  placeholder = LLVMBuildFreeze(edit->builder, LLVMGetUndef(type), "");
  ARRAY_PUSH(change->holes, (struct hole){placeholder, is_uniform});
  if (!is_uniform)
    uniformity_mark_divergent(&edit->uniformity, placeholder);
  return placeholder;
}

// Whether the value, or any member inserted into it, is uniform. An aggregate may mix uniform and
// divergent members, but the one argument that replaces it cannot.
static bool has_uniform_member(struct edit *edit, LLVMValueRef value) {
  for (int steps = 0; steps < MAX_CHAIN_STEPS && LLVMIsAInsertValueInst(value);
       steps++, value = LLVMGetOperand(value, 0))
    if (!is_divergent(&edit->uniformity, LLVMGetOperand(value, 1)))
      return true;
  return !LLVMIsUndef(value) && !is_divergent(&edit->uniformity, value);
}

// Whether a replacement for the value should be uniform. Under GUARD_UNIFORMITY, one uniform member
// of an aggregate is enough.
static bool counts_as_uniform(struct edit *edit, LLVMValueRef value) {
  return !is_divergent(&edit->uniformity, value) ||
         (edit_guards(edit, GUARD_UNIFORMITY) && has_uniform_member(edit, value));
}

LLVMValueRef edit_hole_for(struct edit *edit, LLVMValueRef function, LLVMValueRef value) {
  return edit_hole(edit, function, LLVMTypeOf(value), counts_as_uniform(edit, value));
}

bool edit_may_replace(struct edit *edit, LLVMValueRef value, LLVMValueRef replacement) {
  return LLVMTypeOf(value) == LLVMTypeOf(replacement) && value != replacement &&
         !(edit_guards(edit, GUARD_UNIFORMITY) && counts_as_uniform(edit, value) &&
           is_divergent(&edit->uniformity, replacement));
}

LLVMBuilderRef edit_builder_at(struct edit *edit, LLVMBasicBlockRef block, LLVMValueRef before) {
  if (before)
    LLVMPositionBuilderBefore(edit->builder, before);
  else
    LLVMPositionBuilderAtEnd(edit->builder, block);
  // Positioning takes over the debug location of `before`, which new code should not inherit.
  LLVMSetCurrentDebugLocation2(edit->builder, NULL);
  return edit->builder;
}

void edit_move(struct edit *edit, LLVMValueRef instruction, LLVMBasicBlockRef block,
               LLVMValueRef before) {
  // Inserting an instruction through the builder overwrites its name.
  FREED char *name = xstrdup(value_name(instruction));
  LLVMInstructionRemoveFromParent(instruction);
  LLVMInsertIntoBuilderWithName(edit_builder_at(edit, block, before), instruction, name);
}

void instruction_erase(LLVMValueRef instruction) {
  // Replace the uses even if LLVM lists none, because debug records may refer to the value.
  if (value_type_kind(instruction) != LLVMVoidTypeKind)
    LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
  // The LLVM context can look an instruction up by its DIAssignID, so that attachment must go.
  if (LLVMHasMetadata(instruction)) {
    static const char kind[] = "DIAssignID";
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind, sizeof kind - 1), NULL);
  }
  LLVMInstructionRemoveFromParent(instruction);
  // The instruction stays allocated, and would count as a user of its operands unless they are
  // cleared.
  for (unsigned i = 0; i < operand_count(instruction); i++)
    LLVMSetOperand(instruction, i, NULL);
}

LLVMValueRef edit_origin(const struct edit *edit, LLVMValueRef instruction) {
  LLVMValueRef origin = map_get_pointer(&edit->origin_of, instruction);
  return origin ? origin : instruction;
}

void edit_supersede(struct edit *edit, LLVMValueRef old, LLVMValueRef fresh) {
  // The check of the kernel contract must not take a rebuilt instruction for new undefined
  // behaviour.
  map_put(&edit->origin_of, fresh, (uintptr_t)edit_origin(edit, old));
  LLVMInstructionSetDebugLoc(fresh, LLVMInstructionGetDebugLoc(old));
  bool same_type = LLVMTypeOf(old) == LLVMTypeOf(fresh);
  if (same_type && LLVMGetInstructionOpcode(old) == LLVMGetInstructionOpcode(fresh) &&
      !LLVMIsATerminatorInst(old)) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(old, &count);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(old));
    for (unsigned i = 0; i < count; i++)
      LLVMSetMetadata(
          fresh, LLVMValueMetadataEntriesGetKind(entries, i),
          LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i)));
    LLVMDisposeValueMetadataEntries(entries);
  }
  bool takes_over = same_type && value_type_kind(old) != LLVMVoidTypeKind;
  if (takes_over)
    LLVMReplaceAllUsesWith(old, fresh);
  instruction_erase(old);
  // The name is free only once `old` has left the function. Before that, LLVM would add a suffix.
  if (takes_over)
    value_set_name(fresh, value_name(old));
}
