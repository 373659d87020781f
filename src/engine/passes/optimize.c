// Passes that let LLVM's own transformations do the edit.
#include "engine/compat.h"
#include "engine/edit/control_flow.h"
#include "engine/edit/finish.h"
#include "engine/edit/instruction_removal.h"
#include "engine/edit/symbol_removal.h"
#include "engine/ir/attributes.h"
#include "engine/ir/cfg.h"
#include "engine/passes/pass.h"

#include <llvm-c/Transforms/PassBuilder.h>

// Smaller functions have nothing left that the other passes would not find.
enum { MIN_OPTIMIZED_SIZE = 4 };

static void run_passes(struct edit *edit, const char *pipeline) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error =
      LLVMRunPasses(edit->parsed->module, pipeline, edit->target->machine, options);
  if (error)
    LLVMConsumeError(error);
  LLVMDisposePassBuilderOptions(options);
}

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
  if (edit_guards(edit, GUARD_OPERATIONS))
    return;
  if (has_allocas)
    ADD_SITE(sites, .name = "sroa");
  if (has_branches)
    ADD_SITE(sites, .name = "simplifycfg");
  ADD_SITE(sites, .name = xformat("infer-address-spaces,%s,gvn", compat_instcombine()));
}

void apply_optimize(struct edit *edit, const struct sites *chosen) {
  FREED char *pipeline = xformat("function(%s)", chosen->items[0].name);
  run_passes(edit, pipeline);
  map_free(&edit->rank); // no function moved, and new declarations may reuse addresses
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
      control_flow_begin(edit, function); // the repair drops the unreachable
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
  if (!LLVMGetFirstUse(call)) // or what the callee computes would be dead code
    removal_keep_alive(edit, call);
  edit_finish(edit);
  if (!is_instruction(call)) // it lay on a cycle of calls, and was rebuilt
    return;
  LLVMValueRef callee = LLVMGetCalledValue(call);
  LLVMSetLinkage(callee, LLVMExternalLinkage); // so that it is still there afterwards
  attribute_remove_keyword(callee, SLOT_FUNCTION, "optnone");
  attribute_remove_keyword(callee, SLOT_FUNCTION, "noinline");
  attribute_remove_keyword(call, SLOT_FUNCTION, "noinline");
  attribute_add_keyword(call, SLOT_FUNCTION, "alwaysinline");
  bool had_markers = has_lifetime_markers(edit->parsed->module);
  run_passes(edit, "always-inline");
  FOR_CODE(marker, edit->parsed->module) // the inliner adds them around the callee's allocas
    if (!had_markers && is_lifetime_marker(marker))
      removal_remove(edit, &(struct values){&marker, 1}, INPUTS_LEFT);
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (starts_with(value_name(function), "llvm.lifetime."))
      map_put(&edit->maybe_unused, function, true);
  FOR_FUNCTIONS(function, edit->parsed->module) // a new declaration may reuse an address
    if (LLVMIsDeclaration(function))
      map_put(&edit->rank, function, 0);
  if (!LLVMGetFirstUse(callee))
    symbols_remove(edit, &(struct values){&callee, 1});
}
