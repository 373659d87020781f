#include "engine/ir/values.h"

#include "engine/compat.h"
#include "engine/ir/attributes.h"
#include "support/text.h"

#include <string.h>

// Returns the first instruction in this block or a later one, as an edit may leave blocks empty.
static LLVMValueRef first_instruction_from(LLVMBasicBlockRef block) {
  while (block && !LLVMGetFirstInstruction(block))
    block = LLVMGetNextBasicBlock(block);
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef body_first(LLVMValueRef function) {
  return first_instruction_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef body_next(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  return next
             ? next
             : first_instruction_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

unsigned block_size(LLVMBasicBlockRef block) {
  unsigned size = 0;
  FOR_INSTRUCTIONS(instruction, block)
    size++;
  return size;
}

unsigned body_size(LLVMValueRef function) {
  unsigned size = 0;
  FOR_BLOCKS(block, function)
    size += block_size(block);
  return size;
}

struct values module_symbols(LLVMModuleRef module) {
  struct values symbols = {0};
  FOR_GLOBALS(global, module)
    ARRAY_PUSH(symbols, global);
  FOR_EACH(LLVMValueRef, alias, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias)
    ARRAY_PUSH(symbols, alias);
  FOR_EACH(LLVMValueRef, ifunc, LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc)
    ARRAY_PUSH(symbols, ifunc);
  FOR_FUNCTIONS(function, module)
    ARRAY_PUSH(symbols, function);
  return symbols;
}

const char *value_name(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

void value_set_name(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

unsigned operand_count(LLVMValueRef user) {
  return (unsigned)LLVMGetNumOperands(user);
}

LLVMTypeKind value_type_kind(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value));
}

bool type_is_data(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  // x86_amx has a size, but LLVM allows it only in intrinsics.
  return kind != LLVMX86_AMXTypeKind && LLVMTypeIsSized(type);
}

bool type_has_fixed_size(LLVMTypeRef type) {
  if (!type_is_data(type))
    return false;
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind:
    // In a structure that has a size, either all members are scalable or none is.
    return !LLVMCountStructElementTypes(type) ||
           type_has_fixed_size(LLVMStructGetTypeAtIndex(type, 0));
  case LLVMArrayTypeKind:
    return type_has_fixed_size(LLVMGetElementType(type));
  case LLVMIntegerTypeKind:
  case LLVMPointerTypeKind:
  case LLVMVectorTypeKind:
    return true;
  default:
    return type_is_float(type) || compat_byte_type_bits(type);
  }
}

LLVMTypeRef type_scalar(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

bool type_is_float(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return (kind >= LLVMHalfTypeKind && kind <= LLVMPPC_FP128TypeKind) || kind == LLVMBFloatTypeKind;
}

LLVMValueRef constant_one(LLVMTypeRef type) {
  LLVMTypeRef scalar = type_scalar(type);
  bool is_integer = LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind;
  if (!is_integer && !type_is_float(scalar))
    return NULL;
  LLVMValueRef one =
      is_integer ? LLVMConstInt(scalar, 1, /*SignExtend=*/false) : LLVMConstReal(scalar, 1);
  if (scalar == type)
    return one;
  FREED_ITEMS struct values lanes = {0};
  while (lanes.count < LLVMGetVectorSize(type))
    ARRAY_PUSH(lanes, one);
  return LLVMConstVector(lanes.items, (unsigned)lanes.count);
}

bool is_instruction(LLVMValueRef value) {
  return value && LLVMIsAInstruction(value) && LLVMGetInstructionParent(value);
}

LLVMValueRef function_of(LLVMValueRef value) {
  return LLVMIsAArgument(value) ? LLVMGetParamParent(value)
                                : LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
}

bool value_has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
  return LLVMIsAConstantExpr(value)
             ? LLVMGetConstOpcode(value) == opcode
             : LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

bool is_conditional_branch(LLVMValueRef value) {
  return compat_is_branch(value) && LLVMGetNumSuccessors(value) > 1;
}

bool is_kernel(LLVMValueRef function) {
  unsigned convention = LLVMGetFunctionCallConv(function);
  return convention == LLVMAMDGPUKERNELCallConv || convention == LLVMSPIRKERNELCallConv;
}

bool is_shader(LLVMValueRef function) {
  // The C API has no names for these two calling conventions.
  enum { CS_CHAIN = 104, CS_CHAIN_PRESERVE = 105 };
  static const unsigned shaders[] = {
      LLVMAMDGPUVSCallConv, LLVMAMDGPUGSCallConv, LLVMAMDGPUPSCallConv, LLVMAMDGPUCSCallConv,
      LLVMAMDGPUHSCallConv, LLVMAMDGPULSCallConv, LLVMAMDGPUESCallConv, CS_CHAIN,
      CS_CHAIN_PRESERVE};
  for (size_t i = 0; i < COUNT_OF(shaders); i++)
    if (LLVMGetFunctionCallConv(function) == shaders[i])
      return true;
  return false;
}

const char *callee_name(LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
  return callee && LLVMIsAFunction(callee) ? value_name(callee) : "";
}

bool has_bundles(LLVMValueRef call) {
  // The operands of a call are its arguments, those of its bundles, and the callee.
  return operand_count(call) > LLVMGetNumArgOperands(call) + 1;
}

LLVMValueRef accessed_pointer(LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction))
    return LLVMGetOperand(instruction, 1);
  if (LLVMIsALoadInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
      LLVMIsAAtomicCmpXchgInst(instruction))
    return LLVMGetOperand(instruction, 0);
  return NULL;
}

LLVMTypeRef accessed_type(LLVMValueRef instruction) {
  if (LLVMIsAAllocaInst(instruction))
    return LLVMGetAllocatedType(instruction);
  if (LLVMIsALoadInst(instruction))
    return LLVMTypeOf(instruction);
  if (!accessed_pointer(instruction))
    return NULL;
  return LLVMTypeOf(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 0 : 1));
}

// Whether the attributes of a function or call promise that it writes no memory.
static bool only_reads(LLVMValueRef holder) {
  // The `memory` attribute holds two bits for each kind of memory; the upper bit is for writing.
  const uint64_t write_bits = 0xAAAAAAAA;
  LLVMAttributeRef memory = attribute_find(holder, SLOT_FUNCTION, "memory");
  return (memory && !(LLVMGetEnumAttributeValue(memory) & write_bits)) ||
         attribute_find(holder, SLOT_FUNCTION, "readnone") ||
         attribute_find(holder, SLOT_FUNCTION, "readonly");
}

bool is_pure(LLVMValueRef instruction) {
  if (!is_removable(instruction) || value_type_kind(instruction) == LLVMVoidTypeKind)
    return false;
  if (LLVMIsALoadInst(instruction))
    return !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
  if (LLVMIsACallInst(instruction))
    return only_reads(instruction) ||
           (*callee_name(instruction) && only_reads(LLVMGetCalledValue(instruction)));
  return !accessed_pointer(instruction);
}

bool is_removable(LLVMValueRef instruction) {
  if (LLVMIsATerminatorInst(instruction) || LLVMIsALandingPadInst(instruction) ||
      LLVMIsAFuncletPadInst(instruction))
    return false;
  // No other value can stand in for a result that is not data, such as a token.
  return !LLVMGetFirstUse(instruction) || type_is_data(LLVMTypeOf(instruction));
}

bool is_structural(LLVMValueRef instruction) {
  return LLVMIsATerminatorInst(instruction) || value_type_kind(instruction) == LLVMTokenTypeKind;
}

// Whether this operand of a getelementptr may select a member of a structure, and so must stay
// constant.
static bool indexes_structure(LLVMValueRef gep, unsigned index) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  // Operand 0 is the pointer and operand 1 steps over whole objects, so members start at operand 2.
  for (unsigned i = 2; i < index; i++) {
    LLVMValueRef step = LLVMGetOperand(gep, i);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
      type = LLVMGetElementType(type);
    else if (LLVMIsAConstantInt(step))
      type = LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(step));
    else
      return true;
  }
  return index >= 2 && LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

bool is_unknown_intrinsic(LLVMValueRef value) {
  return LLVMIsAFunction(value) && starts_with(value_name(value), "llvm.") &&
         !LLVMGetIntrinsicID(value);
}

static bool call_operand_is_replaceable(LLVMValueRef call, unsigned index) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  // After the arguments come the operands of bundles, which must stay, and then the callee, which
  // may be replaced only in an indirect call.
  if (index >= LLVMGetNumArgOperands(call))
    return index == operand_count(call) - 1 && !LLVMIsAFunction(callee) &&
           !LLVMIsAInlineAsm(callee);
  const char *name = callee_name(call);
  // These intrinsics must be given the alloca or the global itself.
  if (starts_with(name, "llvm.lifetime.") || starts_with(name, "llvm.threadlocal."))
    return false;
  // A release that does not know an intrinsic cannot tell which of its integers are immediates.
  if (is_unknown_intrinsic(callee) && LLVMIsAConstantInt(LLVMGetOperand(call, index)))
    return false;
  return !LLVMIsAFunction(callee) || !attribute_find(callee, SLOT_ARGUMENTS + index, "immarg");
}

bool operand_is_replaceable(LLVMValueRef instruction, unsigned index) {
  if (!type_is_data(LLVMTypeOf(LLVMGetOperand(instruction, index))))
    return false;
  if (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction))
    return call_operand_is_replaceable(instruction, index);
  if (LLVMIsAGetElementPtrInst(instruction))
    return !indexes_structure(instruction, index);
  if (LLVMIsASwitchInst(instruction))
    return index == 0;
  // Replacing a constant count could turn a static alloca into a dynamic one.
  if (LLVMIsAAllocaInst(instruction))
    return !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0));
  return !LLVMIsALandingPadInst(instruction) && !LLVMIsACallBrInst(instruction);
}

bool is_divisor(LLVMValueRef instruction, unsigned index) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return index == 1 &&
         (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem);
}

bool takes_condition_or_address(LLVMValueRef user) {
  return compat_is_branch(user) || LLVMIsASwitchInst(user) || LLVMIsAIntToPtrInst(user);
}

bool may_be_constant(LLVMValueRef value, bool is_zero) {
  if (LLVMGetTypeKind(type_scalar(LLVMTypeOf(value))) == LLVMPointerTypeKind)
    return false;
  FOR_USES(use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (takes_condition_or_address(user) ||
        (is_zero && is_divisor(user, 1) && LLVMGetOperand(user, 1) == value))
      return false;
  }
  return LLVMGetFirstUse(value);
}

struct map values_set(const struct values *values) {
  struct map set = {0};
  for (size_t i = 0; i < values->count; i++)
    map_put(&set, values->items[i], true);
  return set;
}
