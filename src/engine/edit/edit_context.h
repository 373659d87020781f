// One edit of a module. Passes change it freely, asking for a hole wherever a value is missing;
// edit_finish() then repairs control flow and turns the holes into arguments.
//
// An edit frees little, as its child is replaced when it has grown. Erased instructions
// in particular stay allocated: a pass may still ask is_instruction() of one.
#pragma once

#include "engine/ir/naming.h"
#include "engine/ir/uniformity.h"
#include "engine/ir/values.h"
#include "engine/parsed_module.h"

struct hole {
  LLVMValueRef placeholder;
  bool is_uniform;
};

// What is still to be done to one function.
struct change {
  LLVMValueRef function; // NULL once it is deleted or rebuilt
  ARRAY(struct hole) holes;
  size_t holes_reused;
  struct map dropped_arguments;
  LLVMTypeRef result;  // the new return type, or NULL
  bool has_fixed_type; // so its holes are constants
  bool cfg_changed;
  struct map
      kept_apart; // block to its sole predecessor before the edit; the repair does not join them
  unsigned depth; // how many calls away from the function that the pass edited
  LLVMValueRef output; // the pointer that live values are stored through
};

struct edit_settings {
  struct edit_policy policy;
  const char *function, *operation, *subject; // as in struct failure
};

struct edit {
  struct parsed_module *parsed;
  const struct target *target;
  const struct edit_settings *settings;
  LLVMBuilderRef builder;
  struct uniformity uniformity;
  ARRAY(struct change *) changes;
  struct map change_of;
  struct map maybe_unused; // declarations that go if nothing uses them in the end
  struct map rank;         // of each function in the module before the edit, from 1
  struct map origin_of;    // see edit_origin()
  bool all_divergent;      // no hole gets inreg
  bool keeps_names_regular, declarations_last;
  bool folds_casts; // the rewritten text may hold casts that change nothing
  bool tidies;      // the cosmetic passes follow
  char *text;       // set by a pass that rewrites the printed module
};

void edit_start(struct edit *edit);
struct change *edit_change(struct edit *edit, LLVMValueRef function);
// Call before deleting a function.
void edit_forget(struct edit *edit, LLVMValueRef function);

static inline bool edit_allows(const struct edit *edit, size_t pass) {
  return edit->settings->policy.passes.has[pass];
}

static inline bool edit_guards(const struct edit *edit, unsigned guards) {
  return (edit->settings->policy.guards & guards) != 0;
}

// Whether its parameters and result may change.
bool edit_may_retype(const struct edit *edit, LLVMValueRef function);
// Drops those of a guarded kernel.
void edit_keep_names(const struct edit *edit, struct renamings *renamings);

// A value for a place that needs one. It becomes a new argument where the function may have one;
// else it is zero, or in a kernel that is to run, one of its pointers.
LLVMValueRef edit_hole(struct edit *edit, LLVMValueRef function, LLVMTypeRef type, bool is_uniform);
// A hole that can stand for the value: of its type, and as uniform.
LLVMValueRef edit_hole_for(struct edit *edit, LLVMValueRef function, LLVMValueRef value);
// Whether `replacement` may stand for `value` without making a guarded uniform value divergent.
bool edit_may_replace(struct edit *edit, LLVMValueRef value, LLVMValueRef replacement);

// Positions the builder before an instruction, or at the end of `block` if that is NULL.
LLVMBuilderRef edit_builder_at(struct edit *edit, LLVMBasicBlockRef block, LLVMValueRef before);
void edit_move(struct edit *edit, LLVMValueRef instruction, LLVMBasicBlockRef block,
               LLVMValueRef before);
// Remaining uses get poison, so they must be on their way out too.
void instruction_erase(LLVMValueRef instruction);
// Gives the new instruction the old one's name, metadata and uses, and erases the old.
void edit_supersede(struct edit *edit, LLVMValueRef old, LLVMValueRef fresh);
// The instruction from before the edit that this one has superseded, or itself.
LLVMValueRef edit_origin(const struct edit *edit, LLVMValueRef instruction);
