#include "engine/module_details.h"

#include "engine/crash.h"
#include "engine/ir/attributes.h"
#include "engine/ir/values.h"

#include <string.h>

static const char *first_gpu(LLVMModuleRef module) {
  FOR_FUNCTIONS(function, module) {
    const char *gpu = function_string(function, "target-cpu");
    if (gpu && !LLVMIsDeclaration(function))
      return gpu;
  }
  return "";
}

static char *unknown_intrinsics(LLVMModuleRef module) {
  struct text all = {0};
  FOR_FUNCTIONS(function, module)
    if (starts_with(value_name(function), "llvm.") && !LLVMGetIntrinsicID(function) &&
        LLVMGetFirstUse(function))
      text_format(&all, "%s%s", all.length ? ", " : "", value_name(function));
  return text_take(&all);
}

static void add_if_including(struct text *all, const char *assembly) {
  if (assembly && strcasestr(assembly, ".inc"))
    text_format(all, "%s\n", assembly);
}

struct module_assembly {
  LLVMModuleRef module;
  const char *text;
};

static bool get_module_assembly(void *context) {
  struct module_assembly *assembly = context;
  assembly->text = LLVMGetModuleInlineAsm(assembly->module, &(size_t){0});
  return true;
}

// From LLVM 23 on, asking for assembly of several fragments is a fatal error.
static void add_module_assembly(struct text *all, LLVMModuleRef module) {
  struct module_assembly assembly = {module, NULL};
  char *printed =
      crash_survive(get_module_assembly, &assembly) ? NULL : LLVMPrintModuleToString(module);
  add_if_including(all, printed ? printed : assembly.text);
  LLVMDisposeMessage(printed);
}

static char *including_assembly(LLVMModuleRef module) {
  struct text all = {0};
  FREED_BY(map_free) struct map seen = {0};
  add_module_assembly(&all, module);
  FOR_CODE(call, module) {
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
    if (!callee || !LLVMIsAInlineAsm(callee) || map_get(&seen, callee))
      continue;
    map_put(&seen, callee, true);
    char *printed = LLVMPrintValueToString(callee);
    add_if_including(&all, printed);
    LLVMDisposeMessage(printed);
  }
  return text_take(&all);
}

static bool has_lines(LLVMModuleRef module) {
  FOR_FUNCTIONS(function, module)
    if (!LLVMIsDeclaration(function) && LLVMGetDebugLocLine(function))
      return true;
  return false;
}

// clang copies each argument to the stack, which is the first thing that its optimizer undoes. At
// -O0 it says so with optnone, and otherwise it describes the copy's type for alias analysis.
static bool awaits_optimizer(LLVMModuleRef module) {
  unsigned types = LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), "tbaa", strlen("tbaa"));
  FOR_FUNCTIONS(function, module) {
    LLVMValueRef first = LLVMGetFirstParam(function);
    LLVMUseRef use = first && !LLVMIsDeclaration(function) ? LLVMGetFirstUse(first) : NULL;
    LLVMValueRef store = use && !LLVMGetNextUse(use) ? LLVMIsAStoreInst(LLVMGetUser(use)) : NULL;
    if (!store || LLVMGetVolatile(store) || !LLVMGetMetadata(store, types) ||
        attribute_find(function, SLOT_FUNCTION, "optnone"))
      continue;
    LLVMValueRef place = LLVMGetOperand(store, 1);
    place = LLVMIsAAddrSpaceCastInst(place) ? LLVMGetOperand(place, 0) : place;
    if (LLVMIsAAllocaInst(place) && LLVMGetAllocatedType(place) == LLVMTypeOf(first))
      return true;
  }
  return false;
}

struct text module_details(const struct parsed_module *parsed) {
  FREED char *assembly = including_assembly(parsed->module),
             *unknown = unknown_intrinsics(parsed->module);
  const char *details[DETAIL_COUNT] = {[DETAIL_TRIPLE] = parsed->triple,
                                       [DETAIL_GPU] = first_gpu(parsed->module),
                                       [DETAIL_UNKNOWN_INTRINSICS] = unknown,
                                       [DETAIL_INCLUDING_ASSEMBLY] = assembly,
                                       [DETAIL_HAS_LINES] = has_lines(parsed->module) ? "yes" : "",
                                       [DETAIL_UNOPTIMIZED] =
                                           awaits_optimizer(parsed->module) ? "yes" : ""};
  return module_details_join(details);
}
