// The passes that remove whole functions and global variables, or their contents: `focus`,
// `subsets`, `functions`, `bodies`, `globals` and `initializers`.
#include "engine/edit/symbol_removal.h"
#include "engine/passes/pass.h"

// When one function is isolated, SHALLOW turns its callees into declarations, and DEEP keeps their
// bodies.
enum { SHALLOW, DEEP };

static bool calls_a_definition(LLVMValueRef function) {
  FOR_BODY(instruction, function)
    if (LLVMIsACallInst(instruction) && LLVMIsAFunction(LLVMGetCalledValue(instruction)) &&
        !LLVMIsDeclaration(LLVMGetCalledValue(instruction)))
      return true;
  return false;
}

// Offers to keep the failing function alone, first without its callees' bodies and then with them.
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

// Lists the sites of DERIVE_FUNCTION_ALONE, each of which isolates one function.
void list_isolated_functions(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (!LLVMIsDeclaration(function))
      ADD_SITE(sites, .value = function, .kind = DEEP, .label = value_name(function));
  // Also offer each caller without its callees' bodies, because a failure in a callee would hide
  // one in the caller.
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (calls_a_definition(function))
      ADD_SITE(sites, .value = function, .kind = SHALLOW, .label = value_name(function));
}

// The `subsets` pass splits the definitions into SUBSETS runs, and each site keeps the run that its
// index names. A test of a small subset costs little, so trying each subset is cheaper than one
// test of each half.
enum { SUBSETS = 8, LEAST_FUNCTIONS_IN_A_SUBSET = 2 };

// Returns the definitions, but for the one that the diagnostics name.
static struct values other_definitions(const struct edit *edit) {
  LLVMValueRef named = LLVMGetNamedFunction(edit->parsed->module, edit->settings->function);
  struct values others = {0};
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (function != named && !LLVMIsDeclaration(function))
      ARRAY_PUSH(others, function);
  return others;
}

void list_subsets(struct edit *edit, struct sites *sites) {
  FREED_ITEMS struct values others = other_definitions(edit);
  for (unsigned subset = 0;
       others.count / SUBSETS >= LEAST_FUNCTIONS_IN_A_SUBSET && subset < SUBSETS; subset++)
    ADD_SITE(sites, .index = subset);
}

void apply_subsets(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values others = other_definitions(edit), removed = {0};
  for (size_t i = 0; i < others.count; i++)
    if (i * SUBSETS / others.count != chosen->items[0].index)
      ARRAY_PUSH(removed, others.items[i]);
  symbols_remove(edit, &removed);
}

void list_functions(struct edit *edit, struct sites *sites) {
  LLVMValueRef named = LLVMGetNamedFunction(edit->parsed->module, edit->settings->function);
  size_t definitions = 0;
  FOR_FUNCTIONS(function, edit->parsed->module)
    definitions += !LLVMIsDeclaration(function);
  FOR_FUNCTIONS(function, edit->parsed->module) {
    // Calls of an intrinsic are ordinary operations, which other passes remove with more care.
    bool is_used_intrinsic = LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function);
    // The function that the diagnostics name may go only if another definition could fail in its
    // place, and not if kernels must keep how they are launched.
    if (!is_used_intrinsic &&
        (function != named || (definitions > 1 && !edit_guards(edit, GUARD_LAUNCH))))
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

// Lists each symbol that is not a function. A used alias gets a second site, which keeps its users
// by pointing them at the aliasee.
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
    // A site with `other` set replaces the uses of an alias with its aliasee.
    if (site->other)
      LLVMReplaceAllUsesWith(site->value, LLVMAliasGetAliasee(site->value));
  // apply_functions() removes symbols of every kind, not only functions.
  apply_functions(edit, chosen);
}

// An initializer is removed, set to zero, or replaced with one of its members.
enum { DECLARED, ZEROED, ONE_MEMBER, INITIALIZER_EDITS };
enum { MAX_MEMBERS = 16 };

static void list_initializer(struct sites *sites, LLVMValueRef global, unsigned kind) {
  LLVMValueRef value = LLVMGetInitializer(global);
  // An appending variable, such as @llvm.used, must stay an array with its contents.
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
    // A variable has sites of several kinds, and only the first chosen one is applied.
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
