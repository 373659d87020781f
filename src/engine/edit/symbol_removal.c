#include "engine/edit/symbol_removal.h"

#include "engine/edit/instruction_removal.h"
#include "engine/ir/calls.h"

#include <llvm-c/Comdat.h>
#include <stdlib.h>

static bool is_composite(LLVMValueRef value) {
  return LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value);
}

static bool mentions(LLVMValueRef value, const struct map *symbols) {
  for (unsigned i = 0; is_composite(value) && i < operand_count(value); i++)
    if (mentions(LLVMGetOperand(value, i), symbols))
      return true;
  return map_get(symbols, value);
}

static bool is_indirect(LLVMValueRef symbol) {
  return LLVMIsAGlobalAlias(symbol) || LLVMIsAGlobalIFunc(symbol);
}

// An alias must point to a definition, so it shares the fate of its target.
static void add_aliases(const struct values *all, struct map *doomed) {
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < all->count; i++) {
      LLVMValueRef symbol = all->items[i];
      if (is_indirect(symbol) && !map_get(doomed, symbol) &&
          mentions(LLVMGetOperand(symbol, 0), doomed)) {
        map_put(doomed, symbol, true);
        grew = true;
      }
    }
  }
}

// llvm.used may hold only symbols, so a removed one cannot turn into null there.
static void shorten_used_list(LLVMModuleRef module, const char *name, const struct map *doomed) {
  LLVMValueRef list = LLVMGetNamedGlobal(module, name);
  LLVMValueRef members = list && !map_get(doomed, list) ? LLVMGetInitializer(list) : NULL;
  if (!members || !mentions(members, doomed))
    return;
  FREED_ITEMS struct values kept = {0};
  for (unsigned i = 0; i < operand_count(members); i++)
    if (!mentions(LLVMGetOperand(members, i), doomed))
      ARRAY_PUSH(kept, LLVMGetOperand(members, i));
  value_set_name(list, UNPRINTED_PREFIX);
  LLVMSetLinkage(list, LLVMInternalLinkage);
  if (kept.count) {
    LLVMValueRef array =
        LLVMConstArray(LLVMTypeOf(kept.items[0]), kept.items, (unsigned)kept.count);
    LLVMValueRef shorter = LLVMAddGlobalInAddressSpace(
        module, LLVMTypeOf(array), name, LLVMGetPointerAddressSpace(LLVMTypeOf(list)));
    LLVMSetInitializer(shorter, array);
    LLVMSetLinkage(shorter, LLVMAppendingLinkage);
    LLVMSetSection(shorter, "llvm.metadata");
  }
}

static void remove_uses_in_code(struct edit *edit, LLVMValueRef function,
                                const struct map *doomed) {
  FREED_ITEMS struct values calls = {0};
  FREED_BY(map_free) struct map holes = {0};
  FOR_BODY(instruction, function) {
    for (unsigned i = 0; i < operand_count(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      if (!mentions(operand, doomed))
        continue;
      bool is_callee = i == operand_count(instruction) - 1 &&
                       (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction));
      if (LLVMIsACallInst(instruction) && (is_callee || !operand_is_replaceable(instruction, i))) {
        ARRAY_PUSH(calls, instruction);
      } else if (is_callee || operand_is_replaceable(instruction, i)) {
        if (!map_get(&holes, operand))
          map_put(&holes, operand, (uintptr_t)edit_hole_for(edit, function, operand));
        LLVMSetOperand(instruction, i, map_get_pointer(&holes, operand));
      }
    }
  }
  removal_remove(edit, &calls, INPUTS_LEFT);
}

static void hide_alias(LLVMModuleRef module, LLVMValueRef alias) {
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
  LLVMValueRef anchor = LLVMAddGlobalInAddressSpace(module, byte, UNPRINTED_PREFIX,
                                                    LLVMGetPointerAddressSpace(LLVMTypeOf(alias)));
  LLVMSetInitializer(anchor, LLVMConstNull(byte));
  LLVMAliasSetAliasee(alias, LLVMConstPointerCast(anchor, LLVMTypeOf(alias)));
  value_set_name(alias, UNPRINTED_PREFIX);
}

static void delete_symbol(struct edit *edit, LLVMValueRef symbol) {
  LLVMReplaceAllUsesWith(symbol, LLVMConstNull(LLVMTypeOf(symbol)));
  if (LLVMIsAFunction(symbol)) {
    edit_forget(edit, symbol);
    LLVMDeleteFunction(symbol);
  } else if (LLVMIsAGlobalVariable(symbol)) {
    LLVMDeleteGlobal(symbol);
  } else if (LLVMIsAGlobalIFunc(symbol)) {
    LLVMEraseGlobalIFunc(symbol);
  } else {
    hide_alias(edit->parsed->module, symbol);
  }
}

static void empty_function(LLVMValueRef function) {
  FOR_BODY(instruction, function)
    instruction_erase(instruction);
  FOR_BLOCKS(block, function)
    LLVMDeleteBasicBlock(block);
}

void symbols_remove(struct edit *edit, const struct values *symbols) {
  if (!symbols->count)
    return;
  LLVMModuleRef module = edit->parsed->module;
  FREED_ITEMS struct values all = module_symbols(module);
  FREED_BY(map_free) struct map doomed = values_set(symbols);
  add_aliases(&all, &doomed);
  shorten_used_list(module, "llvm.used", &doomed);
  shorten_used_list(module, "llvm.compiler.used", &doomed);
  FOR_FUNCTIONS(function, module) {
    if (!map_get(&doomed, function))
      remove_uses_in_code(edit, function, &doomed);
    else if (!function_type_can_change(
                 function)) // a block's address would not survive a null function
      empty_function(function);
  }
  for (size_t i = 0; i < all.count; i++)
    if (map_get(&doomed, all.items[i]))
      delete_symbol(edit, all.items[i]);
}

static void remove_aliases_of(struct edit *edit, const struct values *symbols) {
  FREED_ITEMS struct values all = module_symbols(edit->parsed->module), aliases = {0};
  FREED_BY(map_free) struct map doomed = values_set(symbols);
  add_aliases(&all, &doomed);
  for (size_t i = 0; i < all.count; i++)
    if (is_indirect(all.items[i]) && map_get(&doomed, all.items[i]))
      ARRAY_PUSH(aliases, all.items[i]);
  symbols_remove(edit, &aliases);
}

static void make_declaration(LLVMValueRef symbol) {
  LLVMSetLinkage(symbol, LLVMExternalLinkage);
  LLVMSetComdat(symbol, NULL);
  LLVMGlobalClearMetadata(symbol);
}

void symbols_remove_bodies(struct edit *edit, const struct values *functions) {
  for (size_t i = 0; i < functions->count; i++) {
    LLVMValueRef function = functions->items[i];
    empty_function(function);
    make_declaration(function);
    if (LLVMHasPersonalityFn(function))
      LLVMSetPersonalityFn(function, NULL);
  }
  remove_aliases_of(edit, functions);
}

void symbols_remove_initializers(struct edit *edit, const struct values *variables) {
  for (size_t i = 0; i < variables->count; i++) {
    LLVMSetInitializer(variables->items[i], NULL);
    make_declaration(variables->items[i]);
  }
  remove_aliases_of(edit, variables);
}

void symbols_shrink_variable(struct edit *edit, LLVMValueRef variable, LLVMValueRef initializer) {
  FREED char *name = xstrdup(value_name(variable));
  LLVMValueRef fresh =
      LLVMAddGlobalInAddressSpace(edit->parsed->module, LLVMTypeOf(initializer), "",
                                  LLVMGetPointerAddressSpace(LLVMTypeOf(variable)));
  LLVMSetInitializer(fresh, initializer);
  LLVMSetLinkage(fresh, LLVMGetLinkage(variable));
  LLVMSetGlobalConstant(fresh, LLVMIsGlobalConstant(variable));
  LLVMReplaceAllUsesWith(variable, LLVMConstPointerCast(fresh, LLVMTypeOf(variable)));
  LLVMDeleteGlobal(variable);
  value_set_name(fresh, name);
}

struct closure {
  struct values symbols;
  struct map seen;
};

static void add_mentioned(struct closure *closure, LLVMValueRef value) {
  if (!value || !LLVMIsAConstant(value) || map_get(&closure->seen, value))
    return;
  map_put(&closure->seen, value, true);
  if (LLVMIsAGlobalValue(value))
    ARRAY_PUSH(closure->symbols, value);
  for (unsigned i = 0; is_composite(value) && i < operand_count(value); i++)
    add_mentioned(closure, LLVMGetOperand(value, i));
}

void symbols_keep_only(struct edit *edit, LLVMValueRef function, bool deep) {
  struct closure closure = {0};
  FREED_ITEMS struct values emptied = {0}, unneeded = {0};
  add_mentioned(&closure, function);
  for (size_t n = 0; n < closure.symbols.count; n++) {
    LLVMValueRef symbol = closure.symbols.items[n];
    if (LLVMIsAFunction(symbol) && !deep && symbol != function) {
      if (!LLVMIsDeclaration(symbol))
        ARRAY_PUSH(emptied, symbol);
      continue;
    }
    for (unsigned i = 0; i < operand_count(symbol); i++)
      add_mentioned(&closure, LLVMGetOperand(symbol, i));
    if (LLVMIsAFunction(symbol))
      FOR_BODY(instruction, symbol)
        for (unsigned i = 0; i < operand_count(instruction); i++)
          add_mentioned(&closure, LLVMGetOperand(instruction, i));
  }
  FREED_ITEMS struct values all = module_symbols(edit->parsed->module);
  for (size_t i = 0; i < all.count; i++)
    if (!map_get(&closure.seen, all.items[i]))
      ARRAY_PUSH(unneeded, all.items[i]);
  symbols_remove_bodies(edit, &emptied);
  symbols_remove(edit, &unneeded);
  // With its callers gone, an internal function would be dropped unseen.
  LLVMSetLinkage(function, LLVMExternalLinkage);
  map_free(&closure.seen);
  free(closure.symbols.items);
}
