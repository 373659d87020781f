#include "engine/edit/kernel_contract.h"

#include "protocol/guards.h"

#include "engine/ir/attributes.h"
#include "engine/ir/undefined_behaviour.h"

// Named types may get other names; what a host passes is the sizes and kinds.
static void describe_type(LLVMTargetDataRef layout, LLVMTypeRef type, struct text *text) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  text_format(text, " %d %u %llu", kind,
              kind == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : 0,
              type_has_fixed_size(type) ? LLVMABISizeOfType(layout, type) : 0);
}

static uintptr_t hash_of_kernel(LLVMValueRef kernel, unsigned guards) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
  FREED_BY(text_free) struct text text = {0};
  text_format(&text, "%u", LLVMGetFunctionCallConv(kernel));
  for (unsigned i = 0; guards & GUARD_PARAMETERS && i < LLVMCountParams(kernel); i++) {
    LLVMAttributeRef by_reference = attribute_find(kernel, SLOT_ARGUMENTS + i, "byref");
    describe_type(layout, LLVMTypeOf(LLVMGetParam(kernel, i)), &text);
    if (by_reference)
      describe_type(layout, LLVMGetTypeAttributeValue(by_reference), &text);
  }
  return hash_string(text.data) | 1;
}

static uintptr_t key_of(LLVMValueRef function) {
  return hash_string(value_name(function)) | 1;
}

struct kernel_contract kernel_contract_of(LLVMModuleRef module, unsigned guards) {
  struct kernel_contract contract = {.guards = guards};
  if (!(guards & GUARD_LAUNCH))
    return contract;
  FREED_ITEMS struct values undefined = undefined_behaviour_find(module);
  contract.undefined = values_set(&undefined);
  FOR_FUNCTIONS(function, module)
    if (is_entry_point(function))
      map_put_word(&contract.kernels, key_of(function), hash_of_kernel(function, guards));
  return contract;
}

bool kernel_contract_holds_in_place(const struct kernel_contract *contract,
                                    const struct edit *edit) {
  FREED_ITEMS struct values undefined = contract->guards & GUARD_LAUNCH
                                            ? undefined_behaviour_find(edit->parsed->module)
                                            : (struct values){0};
  FOR_ITEMS(value, undefined)
    if (!map_get(&contract->undefined, edit_origin(edit, *value)))
      return false;
  return true;
}

bool kernel_contract_holds(struct kernel_contract *contract, LLVMModuleRef module) {
  if (!(contract->guards & GUARD_LAUNCH))
    return true;
  FREED_ITEMS struct values undefined = undefined_behaviour_find(module);
  bool holds = undefined.count <= contract->undefined.count;
  FOR_FUNCTIONS(function, module) {
    uintptr_t promised = map_get_word(&contract->kernels, key_of(function));
    if (contract->guards & GUARD_KERNEL_NAMES && !LLVMIsDeclaration(function) &&
        (promised || is_entry_point(function)))
      holds &= promised == hash_of_kernel(function, contract->guards);
  }
  map_free(&contract->kernels);
  map_free(&contract->undefined);
  return holds;
}
