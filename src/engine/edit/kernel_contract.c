#include "engine/edit/kernel_contract.h"

#include "protocol/guards.h"

#include "engine/ir/attributes.h"
#include "engine/ir/folded_hazards.h"
#include "engine/ir/undefined_behaviour.h"

// Appends the type's kind, address space and size to `text`. The type's name is left out: an edit
// may change it, and the host that launches the kernel does not depend on it.
static void describe_type(LLVMTargetDataRef layout, LLVMTypeRef type, struct text *text) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  text_format(text, " %d %u %llu", kind,
              kind == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : 0,
              type_has_fixed_size(type) ? LLVMABISizeOfType(layout, type) : 0);
}

// Hashes the kernel's calling convention and, under GUARD_PARAMETERS, its parameter types.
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

// Returns a key for the function that survives printing and parsing. Both hashes have their lowest
// bit set, because 0 stands for a missing entry in a map.
static uintptr_t hash_of_name(LLVMValueRef function) {
  return hash_string(value_name(function)) | 1;
}

struct kernel_contract kernel_contract_of(LLVMModuleRef module, unsigned guards) {
  struct kernel_contract contract = {.guards = guards};
  if (!(guards & GUARD_LAUNCH))
    return contract;
  FREED_ITEMS struct values undefined = undefined_behaviour_find(module);
  contract.undefined = values_set(&undefined);
  contract.original = LLVMCloneModule(module);
  FOR_FUNCTIONS(function, module)
    if (is_entry_point(function))
      map_put_word(&contract.kernels, hash_of_name(function), hash_of_kernel(function, guards));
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

bool kernel_contract_finish(struct kernel_contract *contract, LLVMModuleRef module) {
  if (!(contract->guards & GUARD_LAUNCH))
    return true;
  // The module was parsed anew, so its undefined behaviour can be compared only by count.
  FREED_ITEMS struct values undefined = undefined_behaviour_find(module);
  bool holds = undefined.count <= contract->undefined.count;
  FOR_FUNCTIONS(function, module) {
    // If names are guarded, each kernel must have been a kernel of the same name and hash before,
    // and no former kernel may have become an ordinary function.
    uintptr_t promised = map_get_word(&contract->kernels, hash_of_name(function));
    if (contract->guards & GUARD_KERNEL_NAMES && !LLVMIsDeclaration(function) &&
        (promised || is_entry_point(function)))
      holds &= promised == hash_of_kernel(function, contract->guards);
  }
  // The check for code that would hang or fault a GPU comes last, because it runs the optimizer.
  holds = holds && !folded_hazards_grow(contract->original, module);
  map_free(&contract->kernels);
  map_free(&contract->undefined);
  return holds;
}
