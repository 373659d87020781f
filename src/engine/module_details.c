#include "engine/module_details.h"

#include "engine/crash.h"
#include "engine/ir/attributes.h"
#include "engine/ir/values.h"

#include <string.h>

static const char *first_gpu(LLVMModuleRef module) {
  FOR_FUNCTIONS(function, module) {
    const char *gpu = function_string_attribute(function, "target-cpu");
    if (gpu && !LLVMIsDeclaration(function))
      return gpu;
  }
  return "";
}

// Returns the names of the intrinsics in use that this release does not know, joined by commas.
// LLVM takes such an intrinsic for a plain function.
static char *unknown_intrinsics(LLVMModuleRef module) {
  struct text all = {0};
  FOR_FUNCTIONS(function, module)
    if (is_unknown_intrinsic(function) && LLVMGetFirstUse(function))
      text_format(&all, "%s%s", all.length ? ", " : "", value_name(function));
  return text_take(&all);
}

// Appends the assembly to `all` if it may have an .include or .incbin directive.
static void add_if_includes_files(struct text *all, const char *assembly) {
  if (assembly && strcasestr(assembly, ".inc"))
    text_format(all, "%s\n", assembly);
}

struct module_assembly {
  LLVMModuleRef module;
  const char *text;
};

// Reads the module-level assembly. This function has the form that crash_try() calls.
static bool get_module_assembly(void *context) {
  struct module_assembly *assembly = context;
  assembly->text = LLVMGetModuleInlineAsm(assembly->module, &(size_t){0});
  return true;
}

// Appends the module-level assembly if it may include files. From LLVM 23 on, asking the C API for
// assembly that has several fragments is a fatal error, and the whole printed module is used
// instead.
static void add_module_assembly(struct text *all, LLVMModuleRef module) {
  struct module_assembly assembly = {module, NULL};
  char *printed =
      crash_try(get_module_assembly, &assembly) ? NULL : LLVMPrintModuleToString(module);
  add_if_includes_files(all, printed ? printed : assembly.text);
  LLVMDisposeMessage(printed);
}

// Returns the module-level and inline assembly that may include files.
static char *assembly_that_includes_files(LLVMModuleRef module) {
  struct text all = {0};
  FREED_BY(map_free) struct map seen = {0};
  add_module_assembly(&all, module);
  FOR_CODE(call, module) {
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
    if (!callee || !LLVMIsAInlineAsm(callee) || map_get(&seen, callee))
      continue;
    map_put(&seen, callee, true);
    char *printed = LLVMPrintValueToString(callee);
    add_if_includes_files(&all, printed);
    LLVMDisposeMessage(printed);
  }
  return text_take(&all);
}

static bool has_debug_lines(LLVMModuleRef module) {
  FOR_FUNCTIONS(function, module)
    if (!LLVMIsDeclaration(function) && LLVMGetDebugLocLine(function))
      return true;
  return false;
}

// Whether the module looks like clang's output before optimization. clang copies each argument to
// the stack, which is the first thing that its optimizer undoes. If optimization is to follow, the
// store has !tbaa metadata; at -O0 the function is optnone instead, and does not count.
static bool awaits_optimizer(LLVMModuleRef module) {
  unsigned tbaa_kind =
      LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), "tbaa", strlen("tbaa"));
  FOR_FUNCTIONS(function, module) {
    LLVMValueRef first = LLVMGetFirstParam(function);
    LLVMUseRef use = first && !LLVMIsDeclaration(function) ? LLVMGetFirstUse(first) : NULL;
    LLVMValueRef store = use && !LLVMGetNextUse(use) ? LLVMIsAStoreInst(LLVMGetUser(use)) : NULL;
    if (!store || LLVMGetVolatile(store) || !LLVMGetMetadata(store, tbaa_kind) ||
        attribute_find(function, SLOT_FUNCTION, "optnone"))
      continue;
    LLVMValueRef destination = LLVMGetOperand(store, 1);
    destination =
        LLVMIsAAddrSpaceCastInst(destination) ? LLVMGetOperand(destination, 0) : destination;
    if (LLVMIsAAllocaInst(destination) && LLVMGetAllocatedType(destination) == LLVMTypeOf(first))
      return true;
  }
  return false;
}

struct text module_details(const struct parsed_module *parsed) {
  FREED char *assembly = assembly_that_includes_files(parsed->module),
             *unknown = unknown_intrinsics(parsed->module);
  const char *details[DETAIL_COUNT] = {
      [DETAIL_TRIPLE] = parsed->triple,
      [DETAIL_GPU] = first_gpu(parsed->module),
      [DETAIL_UNKNOWN_INTRINSICS] = unknown,
      [DETAIL_INCLUDING_ASSEMBLY] = assembly,
      [DETAIL_HAS_LINES] = has_debug_lines(parsed->module) ? "yes" : "",
      [DETAIL_SOURCE_FILE] = LLVMGetSourceFileName(parsed->module, &(size_t){0}),
      [DETAIL_UNOPTIMIZED] = awaits_optimizer(parsed->module) ? "yes" : ""};
  return module_details_join(details);
}
