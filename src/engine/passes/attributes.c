// The `attributes` and `features` passes, which remove attributes from functions and calls, and
// single entries from "target-features".
#include "engine/ir/attributes.h"
#include "engine/compat.h"
#include "engine/passes/pass.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

// Whether the attribute must stay on `holder`, a function or a call, to keep the IR valid, to keep
// the GPU the same, or to obey a guard.
static bool must_stay(const struct edit *edit, LLVMValueRef holder, LLVMAttributeRef attribute) {
  // The verifier demands these two on the operands of some intrinsics and of inline assembly.
  if (attribute_is(attribute, "immarg") || attribute_is(attribute, "elementtype"))
    return true;
  // A call that carries a convergence token must be convergent.
  if (attribute_is(attribute, "convergent"))
    return LLVMGetNamedFunction(edit->parsed->module, "llvm.experimental.convergence.entry") ||
           LLVMGetNamedFunction(edit->parsed->module, "llvm.experimental.convergence.anchor");
  // These attributes decide where a kernel or shader finds its parameters.
  if (edit_guards(edit, GUARD_PARAMETERS) && is_entry_point(holder) &&
      (attribute_is(attribute, "byref") || attribute_is(attribute, "align") ||
       attribute_is(attribute, "inreg")))
    return true;
  // An argument without inreg arrives in a vector register, and so is divergent.
  if (attribute_is(attribute, "inreg"))
    return edit_guards(edit, GUARD_UNIFORMITY);
  unsigned length = 0;
  const char *kind =
      LLVMIsStringAttribute(attribute) ? LLVMGetStringAttributeKind(attribute, &length) : "";
  FREED char *name = xstrndup(kind, length);
  if (guard_of_attribute(name) & (GUARD_OCCUPANCY | GUARD_LAUNCH))
    return edit_guards(edit, guard_of_attribute(name));
  // The rest protects the GPU and the features of a definition. With TOOL_NONE, a script runs the
  // compiler and its verdict decides, unless the kernels must stay fit to run (GUARD_PARAMETERS).
  if (!LLVMIsAFunction(holder) || LLVMIsDeclaration(holder) ||
      (edit->target->tool == TOOL_NONE && !edit_guards(edit, GUARD_PARAMETERS)))
    return false;
  // A function's GPU may go only if the flags or the triple are known to give the same GPU.
  if (attribute_is(attribute, "target-cpu"))
    return *function_string_attribute(holder, "target-cpu") &&
           (edit->target->tool == TOOL_NONE ||
            !gpu_same(function_string_attribute(holder, "target-cpu"), edit->target->default_gpu));
  // Guarded features are left to the `features` pass, which removes only the redundant ones.
  return attribute_is(attribute, "target-features") && edit_guards(edit, GUARD_FEATURES) &&
         *function_string_attribute(holder, "target-features");
}

static void list_attributes_of(struct edit *edit, struct sites *sites, LLVMValueRef holder) {
  for (unsigned slot = 0; slot < attribute_slots(holder); slot++) {
    FREED_ITEMS struct attributes attributes = attributes_at(holder, slot);
    for (size_t i = 0; i < attributes.count; i++)
      if (!must_stay(edit, holder, attributes.items[i]))
        ADD_SITE(sites, .value = holder, .index = slot, .attribute = attributes.items[i]);
  }
}

void list_attributes(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    // LLVM gives an intrinsic its attributes anew when it parses the module, so they cannot go.
    if (!LLVMGetIntrinsicID(function))
      list_attributes_of(edit, sites, function);
  FOR_CODE(call, edit->parsed->module)
    if (LLVMIsACallInst(call) || LLVMIsAInvokeInst(call))
      list_attributes_of(edit, sites, call);
}

void apply_attributes(struct edit *edit, const struct sites *chosen) {
  static const char required[] = "reqd_work_group_size";
  FOR_SITES(site, chosen) {
    attribute_remove(site->value, site->index, site->attribute);
    // The verifier rejects optnone without noinline.
    if (attribute_is(site->attribute, "noinline"))
      attribute_remove_keyword(site->value, site->index, "optnone");
    // Some releases also reject !reqd_work_group_size without this attribute.
    if (attribute_is(site->attribute, "amdgpu-flat-work-group-size") &&
        LLVMIsAFunction(site->value) && compat_verifies_work_group_size())
      LLVMGlobalEraseMetadata(site->value,
                              LLVMGetMDKindIDInContext(LLVMGetModuleContext(edit->parsed->module),
                                                       required, sizeof required - 1));
  }
}

// Adds a function for this GPU and these features, and leaves the builder in its empty body.
static LLVMValueRef add_probe_function(LLVMBuilderRef builder, LLVMModuleRef probe, const char *gpu,
                                       const char *features) {
  LLVMContextRef context = LLVMGetModuleContext(probe);
  LLVMValueRef function = LLVMAddFunction(
      probe, "f", LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, /*IsVarArg=*/false));
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
  function_set_string_attribute(function, "target-cpu", gpu);
  function_set_string_attribute(function, "target-features", features);
  return function;
}

// Whether the GPU has all the features. The C API cannot answer that, so this runs the inliner on a
// probe module: the inliner refuses a callee with a feature that its caller lacks.
static bool gpu_has_features(const struct edit *edit, const char *gpu,
                             const struct list *features) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef probe = LLVMModuleCreateWithNameInContext("", context);
  LLVMSetTarget(probe, edit->parsed->triple);
  LLVMBuilderRef builder = compat_create_builder(probe);
  FREED char *joined = list_join(features, ",");
  LLVMValueRef callee = add_probe_function(builder, probe, gpu, joined);
  LLVMBuildRetVoid(builder);
  // The caller names no features, so it has only those that the GPU implies.
  add_probe_function(builder, probe, gpu, "");
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, NULL, 0, "");
  LLVMBuildRetVoid(builder);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  // LLVMRunPasses() returns NULL on success, and the callee is unused if it has been inlined.
  bool has_all = !LLVMRunPasses(probe, "cgscc(inline)", edit->target->machine, options) &&
                 !LLVMGetFirstUse(callee);
  LLVMDisposePassBuilderOptions(options);
  LLVMDisposeBuilder(builder);
  LLVMContextDispose(context);
  return has_all;
}

// Adds to `implied` those of the features that the GPU has anyway. This bisects the list, because
// each probe makes LLVM build a subtarget, and clang usually lists only features that the GPU has.
static void add_implied_features(const struct edit *edit, const char *gpu,
                                 const struct list *features, struct list *implied) {
  size_t half = features->count / 2;
  if (gpu_has_features(edit, gpu, features)) {
    list_add_all(implied, features);
  } else if (half) {
    add_implied_features(edit, gpu, &(struct list){features->items, half}, implied);
    add_implied_features(edit, gpu, &(struct list){features->items + half, features->count - half},
                         implied);
  }
}

static struct list features_of(LLVMValueRef function) {
  struct list features = {0};
  const char *all = function_string_attribute(function, "target-features");
  list_add_split(&features, all ? all : "", ",");
  return features;
}

// The inliner ignores these features, so gpu_has_features() cannot tell whether a GPU has them.
static const char *const features_ignored_by_inliner[] = {"+xnack",
                                                          "+sramecc",
                                                          "+trap-handler",
                                                          "+flat-for-global",
                                                          "+unaligned-*",
                                                          "+promote-alloca",
                                                          "+load-store-opt",
                                                          "+si-scheduler",
                                                          "+unsafe-ds-offset-folding",
                                                          "+auto-waitcnt-before-barrier",
                                                          "+sgpr-init-bug",
                                                          "+fast-fmaf",
                                                          "+half-rate-64-ops"};

// Returns the features that the GPU or the user's flags supply anyway. Under GUARD_FEATURES, only
// these may be removed.
static struct list redundant_features(const struct edit *edit, LLVMValueRef function,
                                      const struct list *features) {
  const char *gpu = function_string_attribute(function, "target-cpu");
  FREED_BY(list_free) struct list added = {0};
  struct list redundant = {0};
  for (size_t i = 0; i < features->count; i++)
    if (*features->items[i] == '+' && !MATCHES_ANY(features_ignored_by_inliner, features->items[i]))
      list_add(&added, features->items[i]);
  if (added.count)
    add_implied_features(edit, gpu ? gpu : edit->target->default_gpu, &added, &redundant);
  list_add_split(&redundant, edit->target->features, ",");
  return redundant;
}

void list_features(struct edit *edit, struct sites *sites) {
  bool is_guarded = edit_guards(edit, GUARD_FEATURES);
  FOR_FUNCTIONS(function, edit->parsed->module) {
    FREED_BY(list_free) struct list features = features_of(function), redundant = {0};
    // With TOOL_NONE, there is no target machine to ask, so no feature counts as redundant.
    if (is_guarded && features.count && edit->target->tool != TOOL_NONE)
      redundant = redundant_features(edit, function, &features);
    for (size_t i = 0; i < features.count; i++)
      if (!is_guarded || list_contains(&redundant, features.items[i]))
        ADD_SITE(sites, .value = function, .name = xstrdup(features.items[i]));
  }
}

void apply_features(struct edit *edit, const struct sites *chosen) {
  (void)edit;
  FOR_SITES(site, chosen) {
    FREED_BY(list_free) struct list features = features_of(site->value);
    for (size_t i = features.count; i--;)
      if (strcmp(features.items[i], site->name) == 0)
        list_remove(&features, i);
    FREED char *rest = list_join(&features, ",");
    if (*rest)
      function_set_string_attribute(site->value, "target-features", rest);
    else
      LLVMRemoveStringAttributeAtIndex(site->value, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                       "target-features", strlen("target-features"));
  }
}
