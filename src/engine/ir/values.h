// Walking a module, and small questions about its values.
#pragma once

#include "support/map.h"
#include "support/memory.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

// The body of each loop may remove the current element.
#define FOR_EACH(Type, item, first, next)                                   \
  for (Type item = (first), item##_next = (item) ? next(item) : NULL; item; \
       (item) = item##_next, item##_next = (item) ? next(item) : NULL)
#define FOR_FUNCTIONS(function, module) \
  FOR_EACH(LLVMValueRef, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_GLOBALS(global, module) \
  FOR_EACH(LLVMValueRef, global, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_ARGUMENTS(argument, function) \
  FOR_EACH(LLVMValueRef, argument, LLVMGetFirstParam(function), LLVMGetNextParam)
#define FOR_BLOCKS(block, function) \
  FOR_EACH(LLVMBasicBlockRef, block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define FOR_INSTRUCTIONS(instruction, block) \
  FOR_EACH(LLVMValueRef, instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_BODY(instruction, function) \
  FOR_EACH(LLVMValueRef, instruction, body_first(function), body_next)
#define FOR_CODE(instruction, module)        \
  FOR_FUNCTIONS(instruction##_owner, module) \
    FOR_BODY(instruction, instruction##_owner)
#define FOR_USES(use, value) FOR_EACH(LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)

// In unreachable code a value may be its own operand, so a walk along operands ends here.
enum { MAX_CHAIN_STEPS = 1024 };

enum address_space { FLAT_SPACE = 0, GLOBAL_SPACE = 1, LDS_SPACE = 3, PRIVATE_SPACE = 5 };

struct values {
  LLVMValueRef *items;
  size_t count;
};

struct map values_set(const struct values *values);
LLVMValueRef body_first(LLVMValueRef function);
LLVMValueRef body_next(LLVMValueRef instruction);
unsigned body_size(LLVMValueRef function);
unsigned block_size(LLVMBasicBlockRef block);
// Variables, aliases, ifuncs and functions, in the order in which they are printed.
struct values module_symbols(LLVMModuleRef module);

const char *value_name(LLVMValueRef value);
void value_set_name(LLVMValueRef value, const char *name);
unsigned operand_count(LLVMValueRef user);
LLVMTypeKind value_type_kind(LLVMValueRef value);
// Whether values of the type can be passed, returned and stored.
bool type_is_data(LLVMTypeRef type);
bool type_has_fixed_size(LLVMTypeRef type);
// The element of a vector, or the type itself.
LLVMTypeRef type_scalar(LLVMTypeRef type);
bool type_is_float(LLVMTypeRef type);
// 1, 1.0 or a vector of them; NULL for other types.
LLVMValueRef constant_one(LLVMTypeRef type);

// An instruction that is in a block: neither erased, nor a placeholder for a new argument.
bool is_instruction(LLVMValueRef value);
// The function of an instruction or argument.
LLVMValueRef function_of(LLVMValueRef value);
bool is_conditional_branch(LLVMValueRef value);
bool is_kernel(LLVMValueRef function);
bool is_shader(LLVMValueRef function);

static inline bool is_entry_point(LLVMValueRef value) {
  return LLVMIsAFunction(value) && (is_kernel(value) || is_shader(value));
}

// The name of the function that an instruction calls directly, or "".
const char *callee_name(LLVMValueRef instruction);
bool has_bundles(LLVMValueRef call);
// The pointer that a load, store or atomic operation accesses, or NULL.
LLVMValueRef accessed_pointer(LLVMValueRef instruction);
// The type that a load, store, atomic operation or alloca is about, or NULL.
LLVMTypeRef accessed_type(LLVMValueRef instruction);
// Whether it does nothing but compute its result.
bool is_pure(LLVMValueRef instruction);
// Whether a pass may remove it and fill the hole.
bool is_removable(LLVMValueRef instruction);
// Whether it stays when all other code of its block goes: a terminator, or a token.
bool is_structural(LLVMValueRef instruction);
// Whether a constant in the value's place leaves sensible code: no branch on `false`, no access
// to null, no division by zero.
bool may_be_constant(LLVMValueRef value, bool is_zero);
// A branch, a switch or an inttoptr.
bool takes_condition_or_address(LLVMValueRef user);
bool is_divisor(LLVMValueRef instruction, unsigned index);
// Whether any value of its type may stand as this operand.
bool operand_is_replaceable(LLVMValueRef instruction, unsigned index);

// The C API cannot delete an alias. Printing leaves out the globals whose names start so.
#define UNPRINTED_PREFIX "amdgpu.reduce.deleted"
