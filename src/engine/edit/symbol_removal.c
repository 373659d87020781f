#include "engine/edit/symbol_removal.h"

#include "engine/edit/instruction_removal.h"
#include "engine/ir/calls.h"

#include <llvm-c/Comdat.h>
#include <stdlib.h>

static bool is_non_global_constant(LLVMValueRef value) {
  return LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value);
}

// Whether the value is one of the symbols, or a constant that is built from one.
static bool refers_to(LLVMValueRef value, const struct map *symbols) {
  for (unsigned i = 0; is_non_global_constant(value) && i < operand_count(value); i++)
    if (refers_to(LLVMGetOperand(value, i), symbols))
      return true;
  return map_get(symbols, value);
}

static bool is_alias_or_ifunc(LLVMValueRef symbol) {
  return LLVMIsAGlobalAlias(symbol) || LLVMIsAGlobalIFunc(symbol);
}

// Adds to `to_remove` every alias and ifunc that leads to a symbol in that set, because an alias
// must point to a definition.
static void add_aliases(const struct values *all, struct map *to_remove) {
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < all->count; i++) {
      LLVMValueRef symbol = all->items[i];
      if (is_alias_or_ifunc(symbol) && !map_get(to_remove, symbol) &&
          refers_to(LLVMGetOperand(symbol, 0), to_remove)) {
        map_put(to_remove, symbol, true);
        grew = true;
      }
    }
  }
}

// Takes the removed symbols out of the list `name`, which is llvm.used or llvm.compiler.used. Such
// a list may hold only symbols, so a removed symbol cannot be replaced with null there.
static void shorten_used_list(LLVMModuleRef module, const char *name, const struct map *to_remove) {
  LLVMValueRef list = LLVMGetNamedGlobal(module, name);
  LLVMValueRef members = list && !map_get(to_remove, list) ? LLVMGetInitializer(list) : NULL;
  if (!members || !refers_to(members, to_remove))
    return;
  FREED_ITEMS struct values kept = {0};
  for (unsigned i = 0; i < operand_count(members); i++)
    if (!refers_to(LLVMGetOperand(members, i), to_remove))
      ARRAY_PUSH(kept, LLVMGetOperand(members, i));
  // A variable cannot change its type, so a shorter list needs a new variable. The old one gets a
  // name that printing leaves out.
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

// Replaces the function's uses of the removed symbols with holes, one for each distinct operand. A
// call is removed instead if such a symbol is its callee, or an operand that no hole may replace.
static void remove_uses_in_code(struct edit *edit, LLVMValueRef function,
                                const struct map *to_remove) {
  FREED_ITEMS struct values calls = {0};
  FREED_BY(map_free) struct map holes = {0};
  FOR_BODY(instruction, function) {
    for (unsigned i = 0; i < operand_count(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      if (!refers_to(operand, to_remove))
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
  // The arguments of the removed calls stay, as the failure may be in the code that computes them.
  remove_instructions(edit, &calls, INPUTS_LEFT);
}

// The C API cannot delete an alias. This points the alias to a dummy variable, and gives both a
// name that printing leaves out.
static void hide_alias(LLVMModuleRef module, LLVMValueRef alias) {
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
  LLVMValueRef anchor = LLVMAddGlobalInAddressSpace(module, byte, UNPRINTED_PREFIX,
                                                    LLVMGetPointerAddressSpace(LLVMTypeOf(alias)));
  LLVMSetInitializer(anchor, LLVMConstNull(byte));
  LLVMAliasSetAliasee(alias, LLVMConstPointerCast(anchor, LLVMTypeOf(alias)));
  value_set_name(alias, UNPRINTED_PREFIX);
}

// Deletes the symbol. Any use that is left, such as one in an initializer, becomes null.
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

static void delete_body(LLVMValueRef function) {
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
  FREED_BY(map_free) struct map to_remove = values_set(symbols);
  add_aliases(&all, &to_remove);
  shorten_used_list(module, "llvm.used", &to_remove);
  shorten_used_list(module, "llvm.compiler.used", &to_remove);
  FOR_FUNCTIONS(function, module) {
    if (!map_get(&to_remove, function))
      remove_uses_in_code(edit, function, &to_remove);
    // A blockaddress cannot refer to a null function, so the blocks must be deleted first.
    // function_type_can_change() is false for every function that a blockaddress refers to.
    else if (!function_type_can_change(function))
      delete_body(function);
  }
  for (size_t i = 0; i < all.count; i++)
    if (map_get(&to_remove, all.items[i]))
      delete_symbol(edit, all.items[i]);
}

static void remove_aliases_of(struct edit *edit, const struct values *symbols) {
  FREED_ITEMS struct values all = module_symbols(edit->parsed->module), aliases = {0};
  FREED_BY(map_free) struct map to_remove = values_set(symbols);
  add_aliases(&all, &to_remove);
  for (size_t i = 0; i < all.count; i++)
    if (is_alias_or_ifunc(all.items[i]) && map_get(&to_remove, all.items[i]))
      ARRAY_PUSH(aliases, all.items[i]);
  symbols_remove(edit, &aliases);
}

// Drops what the verifier does not allow on a declaration, such as local linkage and a comdat.
static void make_declaration(LLVMValueRef symbol) {
  LLVMSetLinkage(symbol, LLVMExternalLinkage);
  LLVMSetComdat(symbol, NULL);
  LLVMGlobalClearMetadata(symbol);
}

void symbols_remove_bodies(struct edit *edit, const struct values *functions) {
  for (size_t i = 0; i < functions->count; i++) {
    LLVMValueRef function = functions->items[i];
    delete_body(function);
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

// The symbols that a function refers to, directly or indirectly.
struct closure {
  struct values symbols;
  struct map seen;
};

static void add_referenced(struct closure *closure, LLVMValueRef value) {
  if (!value || !LLVMIsAConstant(value) || map_get(&closure->seen, value))
    return;
  map_put(&closure->seen, value, true);
  if (LLVMIsAGlobalValue(value))
    ARRAY_PUSH(closure->symbols, value);
  for (unsigned i = 0; is_non_global_constant(value) && i < operand_count(value); i++)
    add_referenced(closure, LLVMGetOperand(value, i));
}

void symbols_keep_only(struct edit *edit, LLVMValueRef function, bool deep) {
  struct closure closure = {0};
  FREED_ITEMS struct values emptied = {0}, unneeded = {0};
  add_referenced(&closure, function);
  // The list of symbols grows during this loop. A function that is to become a declaration is not
  // searched, as its body will refer to nothing.
  for (size_t n = 0; n < closure.symbols.count; n++) {
    LLVMValueRef symbol = closure.symbols.items[n];
    if (LLVMIsAFunction(symbol) && !deep && symbol != function) {
      if (!LLVMIsDeclaration(symbol))
        ARRAY_PUSH(emptied, symbol);
      continue;
    }
    // A symbol's operands are a variable's initializer, an alias's target or a function's
    // personality.
    for (unsigned i = 0; i < operand_count(symbol); i++)
      add_referenced(&closure, LLVMGetOperand(symbol, i));
    if (LLVMIsAFunction(symbol))
      FOR_BODY(instruction, symbol)
        for (unsigned i = 0; i < operand_count(instruction); i++)
          add_referenced(&closure, LLVMGetOperand(instruction, i));
  }
  FREED_ITEMS struct values all = module_symbols(edit->parsed->module);
  for (size_t i = 0; i < all.count; i++)
    if (!map_get(&closure.seen, all.items[i]))
      ARRAY_PUSH(unneeded, all.items[i]);
  symbols_remove_bodies(edit, &emptied);
  symbols_remove(edit, &unneeded);
  // LLVM would drop an internal function without compiling it once its callers are gone.
  LLVMSetLinkage(function, LLVMExternalLinkage);
  map_free(&closure.seen);
  free(closure.symbols.items);
}
