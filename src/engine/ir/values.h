// Loops over the parts of a module, and small queries about values, types and instructions.
#pragma once

#include "support/map.h"
#include "support/memory.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

// The body of each of these loops may remove the current element. FOR_INSTRUCTIONS visits the
// instructions of a block, FOR_BODY those of a function, and FOR_CODE those of a whole module.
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

// In unreachable code a value may be its own operand, so a walk along operands stops after this
// many steps.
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
// Returns the global variables, aliases, ifuncs and functions, in the order in which LLVM prints
// them.
struct values module_symbols(LLVMModuleRef module);

const char *value_name(LLVMValueRef value);
void value_set_name(LLVMValueRef value, const char *name);
unsigned operand_count(LLVMValueRef user);
LLVMTypeKind value_type_kind(LLVMValueRef value);
// Whether values of the type can be passed, returned and stored.
bool type_is_data(LLVMTypeRef type);
// Whether the data layout may be asked for the type's size. LLVM aborts if asked about a type that
// holds a scalable vector, as a target extension type such as target("aarch64.svcount") may do.
bool type_has_fixed_size(LLVMTypeRef type);
// Returns the element type of a fixed vector, or else the type itself.
LLVMTypeRef type_scalar(LLVMTypeRef type);
bool type_is_float(LLVMTypeRef type);
// Returns the constant 1 or 1.0 of the type, or a vector of them. Returns NULL for other types.
LLVMValueRef constant_one(LLVMTypeRef type);

// Whether the value is an instruction in a block. Erased instructions and the placeholders for new
// arguments are in no block.
bool is_instruction(LLVMValueRef value);
// Returns the function that an instruction or an argument belongs to.
LLVMValueRef function_of(LLVMValueRef value);
// Whether the value is an instruction or a constant expression with this opcode.
bool value_has_opcode(LLVMValueRef value, LLVMOpcode opcode);
bool is_conditional_branch(LLVMValueRef value);
bool is_kernel(LLVMValueRef function);
bool is_shader(LLVMValueRef function);

static inline bool is_entry_point(LLVMValueRef value) {
  return LLVMIsAFunction(value) && (is_kernel(value) || is_shader(value));
}

// Returns the name of the function that a call instruction calls directly, or else "".
const char *callee_name(LLVMValueRef instruction);
// Whether the value is named like an intrinsic, but is a plain function to this release.
bool is_unknown_intrinsic(LLVMValueRef value);
bool has_bundles(LLVMValueRef call);
// Returns the pointer that a load, store or atomic operation accesses, or else NULL.
LLVMValueRef accessed_pointer(LLVMValueRef instruction);
// Returns the type that a load, store or atomic operation accesses or that an alloca allocates, or
// else NULL.
LLVMTypeRef accessed_type(LLVMValueRef instruction);
// Whether the instruction does nothing but compute its result. A pure instruction may read memory.
bool is_pure(LLVMValueRef instruction);
// Whether a pass may remove the instruction and give its users another value.
bool is_removable(LLVMValueRef instruction);
// Whether the instruction stays when all other code of its block is removed, because it is a
// terminator or produces a token.
bool is_structural(LLVMValueRef instruction);
// Whether the value has uses, and replacing it with a constant leaves sensible code: no branch on a
// constant, no constant address, and no division by zero. `is_zero` says whether the constant is
// zero.
bool may_be_constant(LLVMValueRef value, bool is_zero);
// Whether the user is a branch, a switch or an inttoptr.
bool takes_condition_or_address(LLVMValueRef user);
bool is_divisor(LLVMValueRef instruction, unsigned index);
// Whether the operand may be replaced with any other value of the same type.
bool operand_is_replaceable(LLVMValueRef instruction, unsigned index);

// The C API cannot delete an alias, so the alias is renamed instead: parsed_module_print() leaves
// out the globals whose names start with this prefix.
#define UNPRINTED_PREFIX "amdgpu.reduce.deleted"
