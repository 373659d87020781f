// The `allocations` pass, which joins neighbouring allocas, or global variables, into one that is
// as large as all of them. A failure about a size limit depends only on the total size. Without
// this pass, the result would keep every variable and a use of each.
#include "engine/passes/pass.h"

#include <llvm-c/Target.h>

// Whether the value is an alloca of one element, or a used variable without initial contents.
// Variables with contents of their own cannot share an address.
static bool can_be_joined(LLVMValueRef value) {
  if (LLVMIsAAllocaInst(value))
    return LLVMGetOperand(value, 0) == constant_one(LLVMTypeOf(LLVMGetOperand(value, 0)));
  LLVMValueRef initializer = LLVMGetInitializer(value);
  return (!initializer || LLVMIsUndef(initializer)) && LLVMGetFirstUse(value) &&
         type_is_data(LLVMGlobalGetValueType(value));
}

// Adds a site that joins `value` with `*previous`, the last joinable variable before it.
static void add_site_if_joinable(struct sites *sites, LLVMValueRef *previous, LLVMValueRef value) {
  if (!can_be_joined(value))
    return;
  // Join only pointers of one type. With typed pointers, a cast would otherwise take the place of
  // the removed variable, and nothing would be gained.
  if (*previous && LLVMTypeOf(*previous) == LLVMTypeOf(value))
    ADD_SITE(sites, .value = value, .other = *previous);
  *previous = value;
}

void list_allocations(struct edit *edit, struct sites *sites) {
  LLVMValueRef previous = NULL;
  FOR_GLOBALS(global, edit->parsed->module)
    add_site_if_joinable(sites, &previous, global);
  FOR_FUNCTIONS(function, edit->parsed->module) {
    previous = NULL;
    // Only the entry block is searched, because its allocas make up the fixed stack frame.
    if (!LLVMIsDeclaration(function))
      FOR_INSTRUCTIONS(instruction, LLVMGetFirstBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
          add_site_if_joinable(sites, &previous, instruction);
  }
}

static unsigned long long size_in_bytes(const struct edit *edit, LLVMValueRef storage) {
  LLVMTypeRef type =
      LLVMIsAAllocaInst(storage) ? LLVMGetAllocatedType(storage) : LLVMGlobalGetValueType(storage);
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(edit->parsed->module), type);
}

// Makes the users of `old` use `joined`, and removes `old`. Only typed pointers need the cast.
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

// Replaces the parts with one array of i32. The parts all start at its first byte and so overlap,
// which is harmless, as only the total size matters.
static void join_all(struct edit *edit, const struct values *parts) {
  // LLVM pads an LDS variable to as many as PADDED_BYTES, and the total size must not shrink.
  enum { WORD_BYTES = 4, PADDED_BYTES = 16 };
  unsigned long long words = 0;
  for (size_t i = 0; i < parts->count; i++)
    words += (size_in_bytes(edit, parts->items[i]) + PADDED_BYTES - 1) / PADDED_BYTES *
             (PADDED_BYTES / WORD_BYTES);
  LLVMTypeRef type = LLVMArrayType(LLVMInt32TypeInContext(edit->parsed->context), (unsigned)words);
  LLVMValueRef first = parts->items[0];
  LLVMValueRef joined =
      LLVMIsAAllocaInst(first)
          ? LLVMBuildAlloca(edit_builder_at(edit, NULL, first), type, "")
          : LLVMAddGlobalInAddressSpace(edit->parsed->module, type, "joined",
                                        LLVMGetPointerAddressSpace(LLVMTypeOf(first)));
  for (size_t i = 0; i < parts->count; i++) {
    // The array stands for every part, so it needs the strictest of their alignments.
    unsigned alignment = LLVMGetAlignment(parts->items[i]);
    if (alignment > WORD_BYTES && alignment > LLVMGetAlignment(joined))
      LLVMSetAlignment(joined, alignment);
    replace_storage(edit, parts->items[i], joined);
  }
}

// Each site pairs a variable with the one before it, so a run of consecutive sites forms one group
// to join.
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
