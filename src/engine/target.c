#include "engine/target.h"

#include "engine/compat.h"
#include "engine/library_options.h"
#include "engine/overhear.h"
#include "support/error.h"
#include "support/flags.h"

#include <stdlib.h>
#include <string.h>

static const char default_triple[] = "amdgcn-amd-amdhsa";

// Flags of the tools themselves, which this file and compile.c stand in for.
static const struct own_flag {
  const char *name;
  bool in_llc, in_opt;
  const char *values; // NULL: any
} own_flags[] = {
    {"mtriple", true, true, NULL},
    {"march", true, true, NULL},
    {"mcpu", true, true, NULL},
    {"mattr", true, true, NULL},
    {"O", true, false, "0 1 2 3"},
    {"O", false, true, "0 1 2 3 s z"},
    {"filetype", true, false, "asm obj null"},
    {"asm-verbose", true, false, NULL},
    {"relocation-model", true, false, NULL}, // AMDGPU code is always position independent
    {"passes", false, true, NULL},
    {"S", false, true, NULL},
    {"disable-output", false, true, NULL},
};

void target_initialize_llvm(void) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  compat_register_passes();
}

static const struct own_flag *find_own_flag(enum tool tool, const char *flag) {
  for (const struct own_flag *own = own_flags; own < own_flags + COUNT_OF(own_flags); own++)
    if ((tool == TOOL_OPT ? own->in_opt : own->in_llc) && flag_value(flag, own->name))
      return own;
  return NULL;
}

static bool check_value(const struct own_flag *own, const char *flag, char **error) {
  struct list values = {0};
  list_add_split(&values, own->values ? own->values : "", " ");
  bool allowed = !own->values || list_contains(&values, flag_value(flag, own->name));
  list_free(&values);
  return allowed || FAIL(error, "bad value in %s; the choices are %s", flag, own->values);
}

bool target_configure(struct target *target, const struct request *request, bool *unknown,
                      char **error) {
  // A child that stayed is given the same library options again, and they cannot be set twice.
  bool has_options = target->has_stayed;
  if (has_options && target->machine)
    LLVMDisposeTargetMachine(target->machine);
  *target = (struct target){.tool = request->is.tool,
                            .only_edits = request->is.only_edits,
                            .has_stayed = request->is.stays};
  list_add_all(&target->flags, &request->flags);
  const char *gpu = flags_get(&target->flags, "mcpu");
  target->gpu = gpu ? gpu : "";
  target->default_gpu = xstrdup(target->gpu);
  target->features = flags_features(&target->flags);
  if (target->only_edits)
    return true;

  struct list options = {0};
  list_add(&options, "llc");
  bool ok = true;
  for (size_t i = 0; ok && i < target->flags.count; i++) {
    const char *flag = target->flags.items[i];
    const struct own_flag *own = find_own_flag(target->tool, flag);
    *unknown = !own && !has_options && !library_options_know(flag);
    if (*unknown)
      ok = FAIL(error, "%s", flag);
    else if (own)
      ok = check_value(own, flag, error);
    else if (!has_options)
      flags_set(&options, flag);
  }
  ok = ok && (options.count == 1 || library_options_parse(&options, error));
  list_free(&options);
  return ok;
}

bool target_flags_name_triple(const struct target *target) {
  return flags_get(&target->flags, "mtriple") || flags_get(&target->flags, "march");
}

static char *default_triple_for(const char *gpu) {
  char *triple = compat_wants_gpu_in_triple() ? triple_with_gpu(default_triple, gpu) : NULL;
  return triple ? triple : xstrdup(default_triple);
}

char *target_triple(const struct target *target, const char *module_triple) {
  const char *given = flags_get(&target->flags, "mtriple");
  const char *architecture = flags_get(&target->flags, "march");
  if (!given || !*given)
    given = module_triple;
  if (!*given && !architecture)
    return target->tool == TOOL_NONE ? xstrdup("") : default_triple_for(target->gpu);
  char *normal = *given ? LLVMNormalizeTargetTriple(given) : LLVMGetDefaultTargetTriple();
  char *triple =
      architecture ? xformat("%s%s", architecture, strchrnul(normal, '-')) : xstrdup(normal);
  LLVMDisposeMessage(normal);
  return triple;
}

static LLVMCodeGenOptLevel optimization_level(const struct target *target) {
  const char *level = flags_get(&target->flags, "O");
  if (!level || *level < '0' || *level > '3')
    return target->tool == TOOL_OPT ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault;
  return (LLVMCodeGenOptLevel)(*level - '0');
}

static bool check_complaints(const struct target *target, const char *complaints, char **error) {
  if (strstr(complaints, "not a recognized processor") || strstr(complaints, "Available CPUs"))
    return FAIL(error, "unknown GPU '%s'; `llc -march=amdgcn -mcpu=help` lists them", target->gpu);
  const char *feature = strstr(complaints, "' is not a recognized feature");
  if (feature)
    return FAIL(error, "unknown target feature %.*s in -mattr", (int)(feature + 1 - complaints),
                complaints);
  return true;
}

bool target_select(struct target *target, const char *triple, char **error) {
  if (target->machine && strcmp(target->machine_triple, triple) == 0)
    return true;
  LLVMTargetRef back_end;
  char *message;
  if (!triple_is_amdgpu(triple))
    return FAIL(error,
                "the target is %s, not AMDGPU; give -mtriple=%s, or use --test for other targets",
                triple, default_triple);
  if (LLVMGetTargetFromTriple(triple, &back_end, &message))
    return FAIL(error, "unknown triple %s: %s", triple,
                starts_with(triple, "amdgpu") ? "it needs LLVM 23 or later" : message);

  // Another program may know GPUs that this release does not.
  bool generic = target->only_edits;
  off_t mark = overhear_begin();
  target->machine = LLVMCreateTargetMachine(
      back_end, triple, generic ? "" : target->gpu, generic ? "" : target->features,
      optimization_level(target), LLVMRelocDefault, LLVMCodeModelDefault);
  char *complaints = overhear_end(mark);
  bool ok = check_complaints(target, complaints, error);
  free(complaints);
  LLVMSetTargetMachineAsmVerbosity(target->machine,
                                   !flags_get(&target->flags, "asm-verbose") ||
                                       flags_enabled(&target->flags, "asm-verbose"));
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(target->machine);
  target->layout = LLVMCopyStringRepOfTargetData(layout);
  LLVMDisposeTargetData(layout);
  target->machine_triple = xstrdup(triple);
  target->default_gpu = *target->gpu ? xstrdup(target->gpu) : triple_gpu(triple);
  return ok;
}
