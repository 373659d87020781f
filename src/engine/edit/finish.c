#include "engine/edit/finish.h"

#include "engine/edit/control_flow_repair.h"
#include "engine/edit/function_type.h"

void edit_finish(struct edit *edit) {
  // Control flow comes first, as its repair may add holes. A deleted function's change has no
  // function.
  for (size_t i = 0; i < edit->changes.count; i++)
    if (edit->changes.items[i]->function)
      control_flow_repair(edit, edit->changes.items[i]->function);
  FOR_FUNCTIONS(function, edit->parsed->module) {
    if (map_get(&edit->maybe_unused, function) && !LLVMGetFirstUse(function)) {
      edit_forget(edit, function);
      LLVMDeleteFunction(function);
    }
  }
  map_free(&edit->maybe_unused);
  // Rebuilding a function adds changes for its callers.
  for (size_t i = 0; i < edit->changes.count; i++)
    if (edit->changes.items[i]->function)
      function_type_rebuild(edit, edit->changes.items[i]);
  // The records describe the functions as they were, so further edits must start without them.
  edit->changes.count = 0;
  map_free(&edit->change_of);
  uniformity_free(&edit->uniformity);
}
