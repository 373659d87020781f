#include "engine/target.h"

#include "engine/captured_stderr.h"
#include "engine/compat.h"
#include "engine/library_options.h"
#include "support/map.h"
#include "syntax/command_flags.h"

#include <string.h>
#include <unistd.h>

// The flags that llc and opt define themselves, and that LLVM's libraries therefore do not know.
// This file and compile.c imitate their effect.
static const struct tool_flag {
  const char *name;
  bool in_llc, in_opt;
  const char *values; // The allowed values, separated by spaces. NULL allows any value.
} tool_flags[] = {
    {"mtriple", true, true, NULL},
    {"march", true, true, NULL},
    {"mcpu", true, true, NULL},
    {"mattr", true, true, NULL},
    {"O", true, false, "0 1 2 3"},
    {"O", false, true, "0 1 2 3 s z"},
    {"filetype", true, false, "asm obj null"},
    {"asm-verbose", true, false, NULL},
    {"relocation-model", true, false, NULL}, // AMDGPU code is always position independent.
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

static const struct tool_flag *find_tool_flag(enum tool tool, const char *flag) {
  for (const struct tool_flag *own = tool_flags; own < tool_flags + COUNT_OF(tool_flags); own++)
    if ((tool == TOOL_OPT ? own->in_opt : own->in_llc) && flag_value(flag, own->name))
      return own;
  return NULL;
}

static bool check_value(const struct tool_flag *own, const char *flag, struct problem *problem) {
  FREED_BY(list_free) struct list values = list_split(own->values ? own->values : "", " ");
  return !own->values || list_contains(&values, flag_value(flag, own->name)) ||
         FAIL_WITH(problem, PROBLEM_BAD_FLAG, "bad value in %s; the choices are %s", flag,
                   own->values);
}

bool target_configure(struct target *target, const struct configure_message *configure,
                      const struct list *flags, struct problem *problem) {
  // A reused child is given the same library options again, and they cannot be set twice.
  bool has_options = target->configured_by == getpid();

  *target = (struct target){.tool = configure->tool,
                            .only_edits = configure->only_edits,
                            .configured_by = getpid(),
                            .flags = *flags};
  const char *gpu = flags_get(&target->flags, "mcpu");
  target->gpu = gpu ? gpu : "";
  target->default_gpu = xstrdup(target->gpu);
  FREED_BY(list_free) struct list features = {0};
  flags_list_features(flags, &features);
  target->features = list_join(&features, ",");
  // If another program compiles, its flags may be unknown to this library, and must not be checked.
  if (target->only_edits)
    return true;

  // The tool's own flags are only checked. All others are collected as a command line for LLVM's
  // option parser, whose first word is a program's name. flags_set() keeps only the last flag of
  // each name, as an option cannot be set twice.
  FREED_BY(list_free) struct list options = {0};
  list_add(&options, "llc");
  bool ok = true;
  for (size_t i = 0; ok && i < target->flags.count; i++) {
    const char *flag = target->flags.items[i];
    const struct tool_flag *own = find_tool_flag(target->tool, flag);
    if (!own && !has_options && !library_has_option(flag))
      ok = problem_set(problem, PROBLEM_UNKNOWN_FLAG, xstrdup(flag));
    else if (own)
      ok = check_value(own, flag, problem);
    else if (!has_options)
      flags_set(&options, flag);
  }
  return ok && (options.count == 1 || library_options_parse(&options, problem));
}

// Returns the triple for a module that names none. Newer releases warn unless it names the GPU.
static char *default_triple_for(const char *gpu) {
  char *triple = compat_wants_gpu_in_triple() ? triple_with_gpu(DEFAULT_TRIPLE, gpu) : NULL;
  return triple ? triple : xstrdup(DEFAULT_TRIPLE);
}

char *target_triple(const struct target *target, const char *module_triple) {
  const char *given = flags_get(&target->flags, "mtriple");
  const char *architecture = flags_get(&target->flags, "march");
  if (!given || !*given)
    given = module_triple;
  // With TOOL_NONE, only the user's script judges the module, and no triple is made up for it.
  if (!*given && !architecture)
    return target->tool == TOOL_NONE ? xstrdup("") : default_triple_for(target->gpu);
  // As in llc, -march replaces the first part of the triple, or of the host's triple if none is
  // given.
  char *normal = *given ? LLVMNormalizeTargetTriple(given) : LLVMGetDefaultTargetTriple();
  char *triple =
      architecture ? xformat("%s%s", architecture, strchrnul(normal, '-')) : xstrdup(normal);
  LLVMDisposeMessage(normal);
  return triple;
}

static LLVMCodeGenOptLevel optimization_level(const struct target *target) {
  const char *level = flags_get(&target->flags, "O");
  // Without a numeric level, llc generates code at -O2, and opt's target machine does not optimize.
  if (!level || *level < '0' || *level > '3')
    return target->tool == TOOL_OPT ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault;
  return (LLVMCodeGenOptLevel)(*level - '0');
}

// Turns LLVM's warnings about an unknown GPU or target feature into a problem, and returns whether
// there were none.
static bool check_target_warnings(const struct target *target, const char *warnings,
                                  struct problem *problem) {
  if (strstr(warnings, "not a recognized processor") || strstr(warnings, "Available CPUs"))
    return FAIL_WITH(problem, PROBLEM_BAD_TARGET,
                     "unknown GPU '%s'; `llc -march=amdgcn -mcpu=help` lists them", target->gpu);
  const char *feature = strstr(warnings, "' is not a recognized feature");
  if (feature)
    return FAIL_WITH(problem, PROBLEM_BAD_FLAG, "unknown target feature %.*s in -mattr",
                     (int)(feature + 1 - warnings), warnings);
  return true;
}

// Returns a target machine from this process's cache, creating it if needed. A target machine keeps
// its subtargets and their tables, which take longer to create than a small compile takes. A reused
// child has the same library options all its life, so its machines stay valid.
static LLVMTargetMachineRef machine_for(LLVMTargetRef back_end, const char *triple, const char *gpu,
                                        const char *features, LLVMCodeGenOptLevel level) {
  static struct map machines;
  // The key has the process id because a child may set other options than the server whose cache it
  // has inherited. The lowest bit is set because a map's key must not be 0.
  FREED char *description = xformat("%d %d %s %s %s", getpid(), level, triple, gpu, features);
  uintptr_t key = hash_string(description) | 1;
  if (!map_get_word(&machines, key))
    map_put_word(&machines, key,
                 (uintptr_t)LLVMCreateTargetMachine(back_end, triple, gpu, features, level,
                                                    LLVMRelocDefault, LLVMCodeModelDefault));
  return map_get_pointer(&machines, (void *)key); // NOLINT(performance-no-int-to-ptr)
}

bool target_select(struct target *target, const char *triple, struct problem *problem) {
  if (target->machine && strcmp(target->machine_triple, triple) == 0)
    return true;
  LLVMTargetRef back_end;
  char *message;
  if (!triple_is_amdgpu(triple))
    return FAIL_WITH(
        problem, PROBLEM_BAD_TARGET,
        "the target is %s, not AMDGPU; give -mtriple=%s, or use --test for other targets", triple,
        DEFAULT_TRIPLE);
  // If another program compiles, the triple may be too new for this release. The engine then needs
  // only a data layout, and takes that of the default triple.
  bool is_known = !LLVMGetTargetFromTriple(triple, &back_end, &message);
  const char *known = is_known ? triple : DEFAULT_TRIPLE;
  if (!is_known && (!target->only_edits || LLVMGetTargetFromTriple(known, &back_end, &message)))
    return FAIL_WITH(problem, PROBLEM_BAD_TARGET, "unknown triple %s: %s", triple,
                     starts_with(triple, "amdgpu") ? "it needs LLVM 23 or later" : message);

  // If another program compiles, it may know GPUs and features that this release does not.
  bool generic = target->only_edits;
  off_t mark = captured_stderr_mark();
  target->machine = machine_for(back_end, known, generic ? "" : target->gpu,
                                generic ? "" : target->features, optimization_level(target));
  FREED char *warnings = captured_stderr_take(mark);
  bool ok = check_target_warnings(target, warnings, problem);
  // llc comments its assembly unless -asm-verbose is switched off, but the C API's default is not
  // to.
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
