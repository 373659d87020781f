#include "engine/passes/pass.h"

// The table holds the reduction passes, and then the derivations, which make other modules from the
// current one outside the search. Isolating a function is the same edit as `focus`.
const struct pass passes[EDIT_COUNT] = {
#define ENGINE_PASS(id, apply) [PASS_##id] = {list_##id, apply},
#include "protocol/engine_passes.def"
    [DERIVE_FUNCTION_ALONE] = {list_isolated_functions, apply_focus},
    [DERIVE_VARIANT] = {list_variants, apply_variants},
    [DERIVE_WITHOUT_OPERATIONS] = {list_operations, apply_without_operations},
};

LLVMValueRef failing_function(const struct edit *edit) {
  LLVMValueRef found = LLVMGetNamedFunction(edit->parsed->module, edit->settings->function);
  if (found && !LLVMIsDeclaration(found))
    return found;
  size_t definitions = 0;
  FOR_FUNCTIONS(function, edit->parsed->module) {
    definitions += !LLVMIsDeclaration(function);
    found = LLVMIsDeclaration(function) ? found : function;
  }
  return definitions == 1 ? found : NULL;
}

struct values sites_values(const struct sites *sites) {
  struct values values = {0};
  FOR_SITES(site, sites)
    ARRAY_PUSH(values, site->value);
  return values;
}

void sites_reverse(struct sites *sites, size_t first) {
  for (size_t last = sites->count; first + 1 < last; first++, last--) {
    struct site site = sites->items[first];
    sites->items[first] = sites->items[last - 1];
    sites->items[last - 1] = site;
  }
}
