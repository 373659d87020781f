// The state of one edit of a module, and the basic operations that all passes use.
//
// A pass changes the module freely, and asks for a "hole" wherever it lacks a value. A hole is a
// placeholder for a new argument of the function. edit_finish() then repairs control flow and turns
// the holes into arguments.
//
// An edit frees little memory, because the child process that runs it is replaced once it has
// grown. In particular, erased instructions stay allocated, so a pass may still call
// is_instruction() on them.
#pragma once

#include "engine/ir/naming.h"
#include "engine/ir/uniformity.h"
#include "engine/ir/values.h"
#include "engine/parsed_module.h"

// A missing value. The placeholder is an instruction outside any block, which stands in for the
// value until the function gets its new argument.
struct hole {
  LLVMValueRef placeholder;
  bool is_uniform;
};

// The work that edit_finish() still has to do on one function.
struct change {
  LLVMValueRef function; // This is NULL once the function is deleted or rebuilt.
  ARRAY(struct hole) holes;
  size_t holes_reused;
  struct map dropped_arguments;
  // This is the new return type, or NULL if the type stays.
  LLVMTypeRef result;
  // The function's type cannot change, so its holes cannot become new arguments.
  bool has_fixed_type;
  bool cfg_changed;
  // Maps each block that could be merged before the edit to its only predecessor. The repair does
  // not merge these pairs.
  struct map kept_apart;
  // The depth counts the calls between this function and the one that the pass edited.
  unsigned depth;
  // Values that must stay alive are stored through this pointer.
  LLVMValueRef output;
};

struct edit_settings {
  struct edit_policy policy;
  const char *function, *operation, *subject; // These are the fields of struct failure.
};

struct edit {
  struct parsed_module *parsed;
  const struct target *target;
  const struct edit_settings *settings;
  LLVMBuilderRef builder;
  struct uniformity uniformity;
  ARRAY(struct change *) changes;
  struct map change_of;
  // These declarations are deleted if nothing uses them at the end of the edit.
  struct map maybe_unused;
  // Maps each function to its position in the module before the edit, counted from 1.
  struct map original_position;
  // Maps each new instruction to the one that it superseded; see edit_origin().
  struct map origin_of;
  // If this is set, no new argument gets the inreg attribute.
  bool all_divergent;
  // These ask for regular names (see engine/ir/naming.h) after the edit, and for declarations to be
  // printed after definitions.
  bool keeps_names_regular, declarations_last;
  // The rewritten text may hold no-op casts, which must be folded away.
  bool folds_casts;
  // The cosmetic passes are to run after this edit.
  bool tidies;
  // A pass that rewrites the printed module puts the new text here.
  char *text;
};

void edit_start(struct edit *edit);
// Returns the record of pending work for the function, and creates it on first use.
struct change *edit_change(struct edit *edit, LLVMValueRef function);
// Drops all that the edit has recorded about a function. Call this before deleting the function.
void edit_forget(struct edit *edit, LLVMValueRef function);

// Whether the edit's policy enables the pass.
static inline bool edit_allows(const struct edit *edit, size_t pass) {
  return edit->settings->policy.passes.has[pass];
}

// Whether any of `guards` (see protocol/guards.h) is in force.
static inline bool edit_guards(const struct edit *edit, unsigned guards) {
  return (edit->settings->policy.guards & guards) != 0;
}

// Whether the function's parameters and return type may change.
bool edit_may_retype(const struct edit *edit, LLVMValueRef function);
// Removes kernels and shaders from `renamings` if a guard protects their names.
void edit_drop_guarded_renamings(const struct edit *edit, struct renamings *renamings);

// Returns a hole, a value of this type for a place that needs one. The hole becomes a new argument
// if the function may get one, and is otherwise zero. A kernel with guarded parameters gets one of
// its own pointer arguments instead of null, if one has the type.
LLVMValueRef edit_hole(struct edit *edit, LLVMValueRef function, LLVMTypeRef type, bool is_uniform);
// Returns a hole that can replace `value`: the hole has the same type and uniformity.
LLVMValueRef edit_hole_for(struct edit *edit, LLVMValueRef function, LLVMValueRef value);
// Whether `replacement` may stand for `value` without making a guarded uniform value divergent.
bool edit_may_replace(struct edit *edit, LLVMValueRef value, LLVMValueRef replacement);

// Positions the builder before the instruction `before`, or at the end of `block` if `before` is
// NULL.
LLVMBuilderRef edit_builder_at(struct edit *edit, LLVMBasicBlockRef block, LLVMValueRef before);
// Moves the instruction to a position that is given as for edit_builder_at().
void edit_move(struct edit *edit, LLVMValueRef instruction, LLVMBasicBlockRef block,
               LLVMValueRef before);
// Takes the instruction out of its block without freeing it. Any remaining uses become poison, so
// the caller must remove those users too.
void instruction_erase(LLVMValueRef instruction);
// Replaces `old` with `fresh`, and erases `old`. The new instruction takes over the debug location.
// If the types agree, it takes over the name and the uses, and if the opcodes agree too, the
// metadata (except for terminators).
void edit_supersede(struct edit *edit, LLVMValueRef old, LLVMValueRef fresh);
// Returns the instruction from before the edit that `instruction` has superseded, or `instruction`
// itself if it has superseded none.
LLVMValueRef edit_origin(const struct edit *edit, LLVMValueRef instruction);
