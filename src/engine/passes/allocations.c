// The pass that joins two allocas, or two variables, into one as large as both. A failure about a
// limit needs only their sum, and would otherwise keep every one of them and a use of each.
#include "engine/passes/pass.h"

#include <llvm-c/Target.h>

// Variables with contents of their own cannot share an address.
static bool is_plain_storage(LLVMValueRef value) {
  if (LLVMIsAAllocaInst(value))
    return LLVMGetOperand(value, 0) == constant_one(LLVMTypeOf(LLVMGetOperand(value, 0)));
  LLVMValueRef initializer = LLVMGetInitializer(value);
  return (!initializer || LLVMIsUndef(initializer)) && LLVMGetFirstUse(value) &&
         type_is_data(LLVMGlobalGetValueType(value));
}

static void consider(struct sites *sites, LLVMValueRef *previous, LLVMValueRef value) {
  if (!is_plain_storage(value))
    return;
  // With typed pointers, types differ and a cast would take the place of what goes.
  if (*previous && LLVMTypeOf(*previous) == LLVMTypeOf(value))
    ADD_SITE(sites, .value = value, .other = *previous);
  *previous = value;
}

void list_allocations(struct edit *edit, struct sites *sites) {
  LLVMValueRef previous = NULL;
  FOR_GLOBALS(global, edit->parsed->module)
    consider(sites, &previous, global);
  FOR_FUNCTIONS(function, edit->parsed->module) {
    previous = NULL;
    if (!LLVMIsDeclaration(function))
      FOR_INSTRUCTIONS(instruction, LLVMGetFirstBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
          consider(sites, &previous, instruction);
  }
}

static unsigned long long bytes_of(const struct edit *edit, LLVMValueRef storage) {
  LLVMTypeRef type =
      LLVMIsAAllocaInst(storage) ? LLVMGetAllocatedType(storage) : LLVMGlobalGetValueType(storage);
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(edit->parsed->module), type);
}

static void replace_storage(struct edit *edit, LLVMValueRef old, LLVMValueRef joined) {
  if (LLVMIsAAllocaInst(old)) {
    LLVMReplaceAllUsesWith(
        old, LLVMBuildPointerCast(edit_builder_at(edit, NULL, old), joined, LLVMTypeOf(old), ""));
    instruction_erase(old);
  } else {
    LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(joined, LLVMTypeOf(old)));
    LLVMDeleteGlobal(old);
  }
}

static void join_all(struct edit *edit, const struct values *parts) {
  // LLVM pads LDS variables to as much as this, and the sum must not shrink.
  enum { WORD_BYTES = 4, PADDED_BYTES = 16 };
  unsigned long long words = 0;
  for (size_t i = 0; i < parts->count; i++)
    words += (bytes_of(edit, parts->items[i]) + PADDED_BYTES - 1) / PADDED_BYTES *
             (PADDED_BYTES / WORD_BYTES);
  LLVMTypeRef type = LLVMArrayType(LLVMInt32TypeInContext(edit->parsed->context), (unsigned)words);
  LLVMValueRef first = parts->items[0];
  LLVMValueRef joined =
      LLVMIsAAllocaInst(first)
          ? LLVMBuildAlloca(edit_builder_at(edit, NULL, first), type, "")
          : LLVMAddGlobalInAddressSpace(edit->parsed->module, type, "joined",
                                        LLVMGetPointerAddressSpace(LLVMTypeOf(first)));
  for (size_t i = 0; i < parts->count; i++) {
    unsigned alignment = LLVMGetAlignment(parts->items[i]);
    if (alignment > WORD_BYTES && alignment > LLVMGetAlignment(joined))
      LLVMSetAlignment(joined, alignment);
    replace_storage(edit, parts->items[i], joined);
  }
}

// Each site names its neighbour, so a run of sites is one group.
void apply_allocations(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values parts = {0};
  FOR_SITES(site, chosen) {
    if (parts.count && parts.items[parts.count - 1] != site->other) {
      join_all(edit, &parts);
      parts.count = 0;
    }
    if (!parts.count)
      ARRAY_PUSH(parts, site->other);
    ARRAY_PUSH(parts, site->value);
  }
  if (parts.count)
    join_all(edit, &parts);
}
