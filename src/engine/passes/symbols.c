// Passes over whole functions and variables.
#include "engine/edit/symbol_removal.h"
#include "engine/passes/pass.h"

enum { SHALLOW, DEEP };

static bool calls_a_definition(LLVMValueRef function) {
  FOR_BODY(instruction, function)
    if (LLVMIsACallInst(instruction) && LLVMIsAFunction(LLVMGetCalledValue(instruction)) &&
        !LLVMIsDeclaration(LLVMGetCalledValue(instruction)))
      return true;
  return false;
}

void list_focus(struct edit *edit, struct sites *sites) {
  LLVMValueRef function = failing_function(edit);
  if (!function)
    return;
  size_t others = 0;
  FOR_FUNCTIONS(other, edit->parsed->module)
    others += other != function && !LLVMIsDeclaration(other);
  if (others)
    ADD_SITE(sites, .value = function, .kind = SHALLOW);
  if (calls_a_definition(function))
    ADD_SITE(sites, .value = function, .kind = DEEP);
}

void apply_focus(struct edit *edit, const struct sites *chosen) {
  symbols_keep_only(edit, chosen->items[0].value, chosen->items[0].kind == DEEP);
}

void list_alone(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (!LLVMIsDeclaration(function))
      ADD_SITE(sites, .value = function, .kind = DEEP);
  // A callee's failure would hide its caller's.
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (calls_a_definition(function))
      ADD_SITE(sites, .value = function, .kind = SHALLOW);
}

void list_functions(struct edit *edit, struct sites *sites) {
  LLVMValueRef named = LLVMGetNamedFunction(edit->parsed->module, edit->settings->function);
  size_t definitions = 0;
  FOR_FUNCTIONS(function, edit->parsed->module)
    definitions += !LLVMIsDeclaration(function);
  FOR_FUNCTIONS(function, edit->parsed->module) {
    // An intrinsic's calls are code, which other passes remove with more care.
    bool is_code = LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function);
    if (!is_code && (function != named || (definitions > 1 && !edit_guards(edit, GUARD_LAUNCH))))
      ADD_SITE(sites, .value = function, .weight = body_size(function));
  }
}

void apply_functions(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values symbols = sites_values(chosen);
  symbols_remove(edit, &symbols);
}

void list_bodies(struct edit *edit, struct sites *sites) {
  LLVMValueRef named = LLVMGetNamedFunction(edit->parsed->module, edit->settings->function);
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (!LLVMIsDeclaration(function) && function != named)
      ADD_SITE(sites, .value = function, .weight = body_size(function));
}

void apply_bodies(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values functions = sites_values(chosen);
  symbols_remove_bodies(edit, &functions);
}

void list_globals(struct edit *edit, struct sites *sites) {
  FREED_ITEMS struct values symbols = module_symbols(edit->parsed->module);
  for (size_t i = 0; i < symbols.count; i++)
    if (!LLVMIsAFunction(symbols.items[i]))
      ADD_SITE(sites, .value = symbols.items[i]);
  FOR_EACH(LLVMValueRef, alias, LLVMGetFirstGlobalAlias(edit->parsed->module),
           LLVMGetNextGlobalAlias)
    if (LLVMGetFirstUse(alias))
      ADD_SITE(sites, .value = alias, .other = LLVMAliasGetAliasee(alias));
}

void apply_globals(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen)
    if (site->other) // its uses get its target
      LLVMReplaceAllUsesWith(site->value, LLVMAliasGetAliasee(site->value));
  apply_functions(edit, chosen);
}

enum { DECLARED, ZEROED, ONE_MEMBER, INITIALIZER_EDITS };
enum { MAX_MEMBERS = 16 };

static void list_initializer(struct sites *sites, LLVMValueRef global, unsigned kind) {
  LLVMValueRef value = LLVMGetInitializer(global);
  if (!value || LLVMGetLinkage(global) == LLVMAppendingLinkage)
    return;
  if (kind == DECLARED || (kind == ZEROED && !LLVMIsNull(value) && !LLVMIsUndef(value)))
    ADD_SITE(sites, .value = global, .kind = kind);
  bool is_aggregate = LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value);
  for (unsigned i = 0;
       kind == ONE_MEMBER && is_aggregate && i < operand_count(value) && i < MAX_MEMBERS; i++)
    if (!LLVMIsNull(LLVMGetOperand(value, i)))
      ADD_SITE(sites, .value = global, .kind = kind, .index = i);
}

void list_initializers(struct edit *edit, struct sites *sites) {
  for (unsigned kind = 0; kind < INITIALIZER_EDITS; kind++)
    FOR_GLOBALS(global, edit->parsed->module)
      list_initializer(sites, global, kind);
}

void apply_initializers(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values declared = {0};
  FREED_BY(map_free) struct map edited = {0};
  FOR_SITES(site, chosen) {
    if (map_get(&edited, site->value))
      continue;
    map_put(&edited, site->value, true);
    if (site->kind == DECLARED)
      ARRAY_PUSH(declared, site->value);
    else if (site->kind == ZEROED)
      LLVMSetInitializer(site->value, LLVMConstNull(LLVMGlobalGetValueType(site->value)));
    else
      symbols_shrink_variable(edit, site->value,
                              LLVMGetOperand(LLVMGetInitializer(site->value), site->index));
  }
  symbols_remove_initializers(edit, &declared);
}
