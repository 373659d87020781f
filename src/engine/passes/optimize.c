// The passes that run LLVM's own transformations to make the edit: `optimize`, `dead-code` and
// `inline`.
#include "engine/compat.h"
#include "engine/edit/control_flow.h"
#include "engine/edit/finish.h"
#include "engine/edit/instruction_removal.h"
#include "engine/edit/symbol_removal.h"
#include "engine/ir/attributes.h"
#include "engine/ir/cfg.h"
#include "engine/passes/pass.h"

#include <llvm-c/Transforms/PassBuilder.h>

// In a function with fewer instructions, LLVM finds nothing that the other passes would miss.
enum { MIN_OPTIMIZED_SIZE = 4 };

// Runs a pipeline of LLVM's passes on the module. If this release rejects the pipeline, the module
// stays as it is, and the driver drops the candidate as not smaller.
static void run_passes(struct edit *edit, const char *pipeline) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error =
      LLVMRunPasses(edit->parsed->module, pipeline, edit->target->machine, options);
  if (error)
    LLVMConsumeError(error);
  LLVMDisposePassBuilderOptions(options);
}

// Lists one site for each pipeline that could find work in this module.
void list_optimize(struct edit *edit, struct sites *sites) {
  bool is_worthwhile = false, has_allocas = false, has_branches = false;
  FOR_FUNCTIONS(function, edit->parsed->module) {
    is_worthwhile |= body_size(function) >= MIN_OPTIMIZED_SIZE;
    has_branches |= LLVMCountBasicBlocks(function) > 1;
    FOR_BODY(instruction, function)
      has_allocas |= LLVMIsAAllocaInst(instruction) != NULL;
  }
  if (!is_worthwhile)
    return;
  ADD_SITE(sites, .name = "instsimplify,early-cse");
  // The other pipelines may turn an operation into a different one, which this guard forbids.
  if (edit_guards(edit, GUARD_OPERATIONS))
    return;
  if (has_allocas)
    ADD_SITE(sites, .name = "sroa");
  if (has_branches)
    ADD_SITE(sites, .name = "simplifycfg");
  // The spelling of instcombine in a pipeline differs between releases.
  ADD_SITE(sites, .name = xformat("infer-address-spaces,%s,gvn", compat_instcombine()));
}

void apply_optimize(struct edit *edit, const struct sites *chosen) {
  FREED char *pipeline = xformat("function(%s)", chosen->items[0].name);
  run_passes(edit, pipeline);
  // The end of an edit restores the order of the functions, and finds their positions by address.
  // LLVM's passes have not reordered them, and a declaration that they add may have the address of
  // a deleted function, so the positions are dropped.
  map_free(&edit->original_position);
}

void list_dead_code(struct edit *edit, struct sites *sites) {
  (void)edit;
  ADD_SITE(sites, .weight = 1);
}

void apply_dead_code(struct edit *edit, const struct sites *chosen) {
  (void)chosen;
  run_passes(edit, "function(instsimplify,sccp,instsimplify,dce)");
  FOR_FUNCTIONS(function, edit->parsed->module) {
    FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
    if (cfg.count < LLVMCountBasicBlocks(function))
      // This marks the function, so that edit_finish() deletes its unreachable blocks.
      control_flow_begin(edit, function);
  }
}

void list_inline(struct edit *edit, struct sites *sites) {
  FOR_CODE(call, edit->parsed->module) {
    LLVMValueRef callee = *callee_name(call) ? LLVMGetCalledValue(call) : NULL;
    // A callee that must stay for other calls would only be copied.
    if (callee && !LLVMIsDeclaration(callee) && callee != function_of(call) &&
        (!LLVMGetNextUse(LLVMGetFirstUse(callee)) || body_size(callee) <= 2))
      ADD_SITE(sites, .value = call);
  }
}

static bool has_lifetime_markers(LLVMModuleRef module) {
  FOR_CODE(instruction, module)
    if (is_lifetime_marker(instruction))
      return true;
  return false;
}

void apply_inline(struct edit *edit, const struct sites *chosen) {
  LLVMValueRef call = chosen->items[0].value;
  // If the result were unused, the inlined code would be dead.
  if (!LLVMGetFirstUse(call))
    removal_keep_alive(edit, call);
  // LLVM's inliner needs valid IR, so the holes must become arguments first.
  edit_finish(edit);
  // Keeping the result alive can change the types of the caller and of its callers. On a cycle of
  // calls, edit_finish() has then replaced this very call. An erased instruction is not freed, so
  // it is safe to ask.
  if (!is_instruction(call))
    return;
  LLVMValueRef callee = LLVMGetCalledValue(call);
  // External linkage keeps the inliner from deleting the callee, which is used below.
  LLVMSetLinkage(callee, LLVMExternalLinkage);
  // Marking the call, and not the callee, leaves the callee's other calls as they are. The verifier
  // rejects optnone without noinline, so both go.
  attribute_remove_keyword(callee, SLOT_FUNCTION, "optnone");
  attribute_remove_keyword(callee, SLOT_FUNCTION, "noinline");
  attribute_remove_keyword(call, SLOT_FUNCTION, "noinline");
  attribute_add_keyword(call, SLOT_FUNCTION, "alwaysinline");
  bool had_markers = has_lifetime_markers(edit->parsed->module);
  run_passes(edit, "always-inline");
  // Remove the lifetime markers that the inliner adds around the callee's allocas.
  FOR_CODE(marker, edit->parsed->module)
    if (!had_markers && is_lifetime_marker(marker))
      remove_instructions(edit, &(struct values){&marker, 1}, INPUTS_LEFT);
  // The markers' declarations are deleted at the end of the edit if nothing calls them any more.
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (starts_with(value_name(function), "llvm.lifetime."))
      map_put(&edit->maybe_unused, function, true);
  // Forget the positions of declarations, because a new one may reuse a deleted one's address.
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (LLVMIsDeclaration(function))
      map_put(&edit->original_position, function, 0);
  if (!LLVMGetFirstUse(callee))
    symbols_remove(edit, &(struct values){&callee, 1});
}
