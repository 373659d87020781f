// Passes over attributes and target features.
#include "engine/ir/attributes.h"
#include "engine/compat.h"
#include "engine/passes/pass.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

static bool must_stay(const struct edit *edit, LLVMValueRef holder, LLVMAttributeRef attribute) {
  if (attribute_is(attribute, "immarg") || attribute_is(attribute, "elementtype"))
    return true;
  if (attribute_is(attribute, "convergent")) // calls that carry a token must be convergent
    return LLVMGetNamedFunction(edit->parsed->module, "llvm.experimental.convergence.entry") ||
           LLVMGetNamedFunction(edit->parsed->module, "llvm.experimental.convergence.anchor");
  if (edit_guards(edit, GUARD_PARAMETERS) && is_entry_point(holder) &&
      (attribute_is(attribute, "byref") || attribute_is(attribute, "align") ||
       attribute_is(attribute, "inreg")))
    return true;
  if (attribute_is(attribute, "inreg"))
    return edit_guards(edit, GUARD_UNIFORMITY);
  unsigned length = 0;
  const char *kind =
      LLVMIsStringAttribute(attribute) ? LLVMGetStringAttributeKind(attribute, &length) : "";
  FREED char *name = xstrndup(kind, length);
  if (guard_of_attribute(name) & (GUARD_OCCUPANCY | GUARD_LAUNCH))
    return edit_guards(edit, guard_of_attribute(name));
  if (!LLVMIsAFunction(holder) || LLVMIsDeclaration(holder) ||
      (edit->target->tool == TOOL_NONE && !edit_guards(edit, GUARD_PARAMETERS)))
    return false;
  if (attribute_is(attribute, "target-cpu"))
    return *function_string(holder, "target-cpu") &&
           (edit->target->tool == TOOL_NONE ||
            !gpu_same(function_string(holder, "target-cpu"), edit->target->default_gpu));
  return attribute_is(attribute, "target-features") && edit_guards(edit, GUARD_FEATURES) &&
         *function_string(holder, "target-features");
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
    if (attribute_is(site->attribute, "noinline"))
      attribute_remove_keyword(site->value, site->index, "optnone");
    if (attribute_is(site->attribute, "amdgpu-flat-work-group-size") &&
        LLVMIsAFunction(site->value) && compat_verifies_work_group_size())
      LLVMGlobalEraseMetadata(site->value,
                              LLVMGetMDKindIDInContext(LLVMGetModuleContext(edit->parsed->module),
                                                       required, sizeof required - 1));
  }
}

static LLVMValueRef add_probe(LLVMBuilderRef builder, LLVMModuleRef probe, const char *gpu,
                              const char *features) {
  LLVMContextRef context = LLVMGetModuleContext(probe);
  LLVMValueRef function = LLVMAddFunction(
      probe, "f", LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, /*IsVarArg=*/false));
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
  function_set_string(function, "target-cpu", gpu);
  function_set_string(function, "target-features", features);
  return function;
}

// The C API cannot say which features a GPU has. But the inliner refuses a callee that has a
// feature which its caller lacks.
static bool gpu_has_all(const struct edit *edit, const char *gpu, const struct list *features) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef probe = LLVMModuleCreateWithNameInContext("", context);
  LLVMSetTarget(probe, edit->parsed->triple);
  LLVMBuilderRef builder = compat_create_builder(probe);
  FREED char *joined = list_join(features, ",");
  LLVMValueRef callee = add_probe(builder, probe, gpu, joined);
  LLVMBuildRetVoid(builder);
  add_probe(builder, probe, gpu, "");
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, NULL, 0, "");
  LLVMBuildRetVoid(builder);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  bool has_all = !LLVMRunPasses(probe, "cgscc(inline)", edit->target->machine, options) &&
                 !LLVMGetFirstUse(callee);
  LLVMDisposePassBuilderOptions(options);
  LLVMDisposeBuilder(builder);
  LLVMContextDispose(context);
  return has_all;
}

// By halves, as each question makes LLVM build a subtarget, and clang lists only what the GPU has.
static void add_implied(const struct edit *edit, const char *gpu, const struct list *features,
                        struct list *implied) {
  size_t half = features->count / 2;
  if (gpu_has_all(edit, gpu, features)) {
    list_add_all(implied, features);
  } else if (half) {
    add_implied(edit, gpu, &(struct list){features->items, half}, implied);
    add_implied(edit, gpu, &(struct list){features->items + half, features->count - half}, implied);
  }
}

static struct list features_of(LLVMValueRef function) {
  struct list features = {0};
  const char *all = function_string(function, "target-features");
  list_add_split(&features, all ? all : "", ",");
  return features;
}

// The inliner overlooks these, so it cannot tell whether a GPU has them.
static const char *const modes[] = {"+xnack",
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

// Under the guard, only what the GPU or the user's flags supply anyway may go.
static struct list needless_features(const struct edit *edit, LLVMValueRef function,
                                     const struct list *features) {
  const char *gpu = function_string(function, "target-cpu");
  FREED_BY(list_free) struct list added = {0};
  struct list needless = {0};
  for (size_t i = 0; i < features->count; i++)
    if (*features->items[i] == '+' && !MATCHES_ANY(modes, features->items[i]))
      list_add(&added, features->items[i]);
  if (added.count)
    add_implied(edit, gpu ? gpu : edit->target->default_gpu, &added, &needless);
  list_add_split(&needless, edit->target->features, ",");
  return needless;
}

void list_features(struct edit *edit, struct sites *sites) {
  bool is_guarded = edit_guards(edit, GUARD_FEATURES);
  FOR_FUNCTIONS(function, edit->parsed->module) {
    FREED_BY(list_free) struct list features = features_of(function), needless = {0};
    if (is_guarded && features.count && edit->target->tool != TOOL_NONE)
      needless = needless_features(edit, function, &features);
    for (size_t i = 0; i < features.count; i++)
      if (!is_guarded || list_contains(&needless, features.items[i]))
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
      function_set_string(site->value, "target-features", rest);
    else
      LLVMRemoveStringAttributeAtIndex(site->value, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                       "target-features", strlen("target-features"));
  }
}
