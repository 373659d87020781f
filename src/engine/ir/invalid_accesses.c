#include "engine/ir/invalid_accesses.h"

#include "support/text.h"
#include <llvm-c/Target.h>

// Whether the value is a scalar integer constant of at most 64 bits.
static bool is_small_constant(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && value_type_kind(value) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

// Adds the byte offset of a getelementptr to `*offset`, or returns false if that offset is not
// constant. Offsets wrap, so a negative offset is past the end of any object.
static bool add_offset(LLVMTargetDataRef layout, LLVMValueRef gep, uint64_t *offset) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  for (unsigned i = 1; i < operand_count(gep); i++) {
    if (!is_small_constant(LLVMGetOperand(gep, i)) || !type_has_fixed_size(type))
      return false;
    uint64_t index = (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(gep, i));
    // The first index steps over whole objects of the source type. Each later index selects a
    // member or an element.
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      *offset += LLVMOffsetOfElement(layout, type, (unsigned)index);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
    } else {
      type = i > 1 ? LLVMGetElementType(type) : type;
      *offset += index * LLVMABISizeOfType(layout, type);
    }
  }
  return true;
}

// Returns the size of an alloca or a global variable. Returns 0 for any other value, and for an
// object of unknown size, such as dynamic LDS.
static uint64_t object_bytes(LLVMTargetDataRef layout, LLVMValueRef object) {
  LLVMTypeRef type = LLVMIsAAllocaInst(object)       ? LLVMGetAllocatedType(object)
                     : LLVMIsAGlobalVariable(object) ? LLVMGlobalGetValueType(object)
                                                     : NULL;
  uint64_t bytes = type && type_has_fixed_size(type) ? LLVMABISizeOfType(layout, type) : 0;
  if (!LLVMIsAAllocaInst(object))
    return bytes;
  LLVMValueRef count = LLVMGetOperand(object, 0);
  return is_small_constant(count) ? bytes * LLVMConstIntGetZExtValue(count) : 0;
}

// Whether accessing `bytes` bytes at the pointer is plainly invalid. An `alignment` of 0 is not
// checked.
static bool is_bad_access(LLVMTargetDataRef layout, LLVMValueRef pointer, uint64_t bytes,
                          unsigned alignment) {
  enum { MAX_STEPS = 16 }; // In unreachable code, a pointer may be its own base.
  uint64_t offset = 0;
  bool is_constant = true;
  for (int step = 0; step < MAX_STEPS; step++) {
    if (value_has_opcode(pointer, LLVMGetElementPtr))
      is_constant = is_constant && add_offset(layout, pointer, &offset);
    else if (!value_has_opcode(pointer, LLVMBitCast) &&
             !value_has_opcode(pointer, LLVMAddrSpaceCast))
      break;
    pointer = LLVMGetOperand(pointer, 0);
  }
  if (LLVMIsUndef(pointer) || LLVMIsAConstantPointerNull(pointer))
    return true;
  uint64_t size = object_bytes(layout, pointer);
  // At an unknown offset, only an access that is larger than the whole object is surely wrong.
  if (!size || !is_constant)
    return size && bytes > size;
  bool is_misaligned =
      alignment &&
      (offset % alignment || (LLVMGetAlignment(pointer) && LLVMGetAlignment(pointer) < alignment));
  return offset > size || bytes > size - offset || is_misaligned;
}

// Counts the invalid accesses of a load, a store, an atomic operation, or a call of memcpy, memmove
// or memset.
static unsigned count_bad_accesses(LLVMTargetDataRef layout, LLVMValueRef instruction) {
  static const char *const copies[] = {"llvm.memcpy.", "llvm.memmove."};
  LLVMValueRef pointer = accessed_pointer(instruction);
  if (pointer && type_has_fixed_size(accessed_type(instruction)))
    return is_bad_access(layout, pointer, LLVMStoreSizeOfType(layout, accessed_type(instruction)),
                         LLVMGetAlignment(instruction));
  // The pointers are the first operands: two for a copy, and one for memset. The length is operand
  // 2, and an unknown length counts as 0 bytes.
  const char *callee = callee_name(instruction);
  unsigned pointers = STARTS_WITH_ANY(callee, copies) ? 2 : starts_with(callee, "llvm.memset."),
           count = 0;
  for (unsigned i = 0; i < pointers && operand_count(instruction) > 3; i++) {
    LLVMValueRef length = LLVMGetOperand(instruction, 2);
    count += is_bad_access(layout, LLVMGetOperand(instruction, i),
                           is_small_constant(length) ? LLVMConstIntGetZExtValue(length) : 0,
                           /*alignment=*/0);
  }
  return count;
}

// Counts the nulls that are operands of constant expressions within the constant. Such a cast of
// null, or offset from null, is left where a removed variable's address was.
static uint64_t count_computed_nulls(LLVMValueRef constant) {
  uint64_t count = 0;
  for (unsigned i = 0; !LLVMIsAGlobalValue(constant) && !LLVMIsABlockAddress(constant) &&
                       i < operand_count(constant);
       i++) {
    LLVMValueRef operand = LLVMGetOperand(constant, i);
    count += LLVMIsAConstantExpr(constant) && LLVMIsAConstantPointerNull(operand)
                 ? 1
                 : count_computed_nulls(operand);
  }
  return count;
}

uint64_t invalid_accesses_count(LLVMModuleRef module) {
  uint64_t count = 0;
  FOR_CODE(instruction, module)
    count += count_bad_accesses(LLVMGetModuleDataLayout(module), instruction);
  FOR_GLOBALS(global, module)
    count += LLVMGetInitializer(global) ? count_computed_nulls(LLVMGetInitializer(global)) : 0;
  return count;
}
