#include "engine/ir/naming.h"

#include "engine/ir/cfg.h"
#include "engine/ir/values.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

// clang-format off
static const char *const opcode_stems[] = {
    [LLVMFNeg] = "neg", [LLVMAdd] = "add", [LLVMFAdd] = "add", [LLVMSub] = "sub",
    [LLVMFSub] = "sub", [LLVMMul] = "mul", [LLVMFMul] = "mul", [LLVMUDiv] = "div",
    [LLVMSDiv] = "div", [LLVMFDiv] = "div", [LLVMURem] = "rem", [LLVMSRem] = "rem",
    [LLVMFRem] = "rem", [LLVMShl] = "shl", [LLVMLShr] = "shr", [LLVMAShr] = "shr",
    [LLVMAnd] = "and", [LLVMOr] = "or", [LLVMXor] = "xor", [LLVMAlloca] = "alloca",
    [LLVMLoad] = "load", [LLVMGetElementPtr] = "gep", [LLVMTrunc] = "trunc",
    [LLVMZExt] = "zext", [LLVMSExt] = "sext", [LLVMFPTrunc] = "trunc", [LLVMFPExt] = "ext",
    [LLVMICmp] = "cmp", [LLVMFCmp] = "cmp", [LLVMPHI] = "phi", [LLVMCall] = "call",
    [LLVMInvoke] = "call", [LLVMSelect] = "select", [LLVMExtractElement] = "extract",
    [LLVMExtractValue] = "extract", [LLVMInsertElement] = "insert", [LLVMInsertValue] = "insert",
    [LLVMShuffleVector] = "shuffle", [LLVMFreeze] = "freeze", [LLVMAtomicCmpXchg] = "cmpxchg",
    [LLVMAtomicRMW] = "rmw", [LLVMLandingPad] = "pad",
};
// clang-format on

static const char *instruction_stem(LLVMValueRef instruction) {
  size_t opcode = LLVMGetInstructionOpcode(instruction);
  const char *callee = callee_name(instruction);
  // These are the ids of work-items and work-groups, such as llvm.amdgcn.workitem.id.x.
  if (starts_with(callee, "llvm.") && strstr(callee, ".id."))
    return "id";
  if (opcode < COUNT_OF(opcode_stems) && opcode_stems[opcode])
    return opcode_stems[opcode];
  return LLVMIsACastInst(instruction) ? "cast" : "result";
}

static bool is_stored_through(LLVMValueRef user, LLVMValueRef argument) {
  return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != argument;
}

static bool is_index_of(LLVMValueRef user, LLVMValueRef argument) {
  return (LLVMIsAGetElementPtrInst(user) || LLVMIsAExtractElementInst(user) ||
          LLVMIsAInsertElementInst(user)) &&
         LLVMGetOperand(user, operand_count(user) - 1) == argument;
}

// Whether the argument has uses, and `role` is true of all of them.
static bool is_only_used_as(LLVMValueRef argument, bool (*role)(LLVMValueRef, LLVMValueRef)) {
  FOR_USES(use, argument)
    if (!role(LLVMGetUser(use), argument))
      return false;
  return LLVMGetFirstUse(argument);
}

// Chooses a stem by the argument's type, or by its role if it is only stored through or only an
// index.
static const char *argument_stem(LLVMValueRef argument) {
  switch (value_type_kind(argument)) {
  case LLVMPointerTypeKind:
    return is_only_used_as(argument, is_stored_through) ? "out" : "ptr";
  case LLVMVectorTypeKind:
    return "vec";
  case LLVMStructTypeKind:
  case LLVMArrayTypeKind:
    return "agg";
  case LLVMIntegerTypeKind:
    if (LLVMGetIntTypeWidth(LLVMTypeOf(argument)) == 1)
      return "cond";
    return is_only_used_as(argument, is_index_of) ? "idx" : "val";
  default:
    return "val";
  }
}

// Chooses a stem by the block's place in the graph. A block that dominates one of its own
// predecessors is the header of a loop.
static const char *block_stem(const struct cfg *cfg, LLVMBasicBlockRef block) {
  const struct cfg_node *node = cfg_node(cfg, block);
  if (node == cfg->nodes)
    return "entry";
  for (size_t i = 0; node && i < node->predecessors.count; i++)
    if (cfg_dominates(cfg, block, node->predecessors.items[i]))
      return "loop";
  return successor_count(block) ? "bb" : "exit";
}

static const char *symbol_stem(LLVMValueRef symbol) {
  if (LLVMIsAGlobalVariable(symbol))
    return LLVMGetPointerAddressSpace(LLVMTypeOf(symbol)) == LDS_SPACE ? "lds" : "gv";
  if (!LLVMIsAFunction(symbol))
    return "alias";
  if (LLVMIsDeclaration(symbol))
    return "callee";
  return is_kernel(symbol) ? "kernel" : is_shader(symbol) ? "shader" : "func";
}

struct named {
  LLVMValueRef value;
  const char *stem;
};

// The values that share one name space: the symbols of a module, or the locals of a function.
struct scope {
  struct named *items;
  size_t count;
};

// Adds a renaming to `irregular` for each value of the scope that lacks its regular name, and frees
// the scope. Values that share a stem are numbered from 0; a unique stem gets no number.
static void name_scope(struct scope *scope, struct renamings *irregular) {
  FREED_BY(map_free) struct map totals = {0}, next_numbers = {0};
  for (size_t i = 0; i < scope->count; i++) {
    uintptr_t key = hash_string(scope->items[i].stem);
    map_put_word(&totals, key, map_get_word(&totals, key) + 1);
  }
  for (size_t i = 0; i < scope->count; i++) {
    const struct named *named = &scope->items[i];
    uintptr_t key = hash_string(named->stem), number = map_get_word(&next_numbers, key);
    map_put_word(&next_numbers, key, number + 1);
    struct renaming renaming = {.value = named->value};
    if (map_get_word(&totals, key) == 1)
      snprintf(renaming.name, sizeof renaming.name, "%s", named->stem);
    else
      snprintf(renaming.name, sizeof renaming.name, "%s%u", named->stem, (unsigned)number);
    if (strcmp(renaming.name, value_name(named->value)) != 0)
      ARRAY_PUSH(*irregular, renaming);
  }
  free(scope->items);
}

// Adds the renamings of a function's arguments, blocks and instructions, which share one scope.
static void name_locals(LLVMValueRef function, struct renamings *irregular) {
  struct scope scope = {0};
  FOR_ARGUMENTS(argument, function)
    ARRAY_PUSH(scope, (struct named){argument, argument_stem(argument)});
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  bool has_one_block = LLVMCountBasicBlocks(function) == 1;
  FOR_BLOCKS(block, function) {
    // A function's only block gets no name, so that no label is printed.
    const char *stem = has_one_block ? "" : block_stem(&cfg, block);
    ARRAY_PUSH(scope, (struct named){LLVMBasicBlockAsValue(block), stem});
    FOR_INSTRUCTIONS(instruction, block)
      if (value_type_kind(instruction) != LLVMVoidTypeKind)
        ARRAY_PUSH(scope, (struct named){instruction, instruction_stem(instruction)});
  }
  name_scope(&scope, irregular);
}

struct renamings naming_irregular(LLVMModuleRef module) {
  struct renamings irregular = {0};
  FREED_ITEMS struct values symbols = module_symbols(module);
  struct scope scope = {0};
  // A name that starts with "llvm." has a meaning to LLVM, and UNPRINTED_PREFIX marks a deleted
  // symbol, so both kinds of name must stay.
  for (size_t i = 0; i < symbols.count; i++)
    if (!starts_with(value_name(symbols.items[i]), "llvm.") &&
        !starts_with(value_name(symbols.items[i]), UNPRINTED_PREFIX))
      ARRAY_PUSH(scope, (struct named){symbols.items[i], symbol_stem(symbols.items[i])});
  name_scope(&scope, &irregular);
  FOR_FUNCTIONS(function, module)
    if (!LLVMIsDeclaration(function))
      name_locals(function, &irregular);
  return irregular;
}

void naming_apply(const struct renamings *renamings) {
  // Clear all the names first, as one value's new name may be another value's old name.
  for (size_t i = 0; i < renamings->count; i++)
    value_set_name(renamings->items[i].value, "");
  for (size_t i = 0; i < renamings->count; i++)
    value_set_name(renamings->items[i].value, renamings->items[i].name);
}

char *naming_of_definition(const char *line, unsigned counts[2]) {
  // In printed IR, only a type's definition starts a line with '%', and only a comdat's with '$'.
  if (*line == '%')
    return xformat("%%struct%u", counts[0]++);
  return *line == '$' ? xformat("$comdat%u", counts[1]++) : NULL;
}

bool naming_has_early_declaration(LLVMModuleRef module) {
  FOR_FUNCTIONS(function, module)
    if (function_next && LLVMIsDeclaration(function) && !LLVMIsDeclaration(function_next))
      return true;
  return false;
}
