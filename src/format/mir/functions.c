// Holds the passes that remove whole functions from MIR.
#include "format/mir/passes.h"

#include <string.h>

void mir_list_functions(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    uint32_t weight = 1;
    FOR_MIR_BLOCKS(block, function)
      weight += (uint32_t)block->code.count;
    ADD_MIR_SITE(sites, function, .weight = weight);
  }
}

// A sole function is not a site, as llc runs no machine pass on a file without functions.
void mir_list_removable_functions(struct mir_edit *edit, struct mir_sites *sites) {
  if (edit->module.functions.count > 1)
    mir_list_functions(edit, sites);
}

void mir_drop_function(struct mir_edit *edit, const struct mir_site *site) {
  // `has_new_ir` makes the repair remove the function's definition from the IR section too.
  site->function->is_gone = edit->module.has_new_ir = true;
}

void mir_list_focus(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    if (edit->testcase->has_failure && edit->module.functions.count > 1 &&
        strcmp(function->name, edit->testcase->failure.function) == 0)
      ADD_MIR_SITE(sites, function);
}

void mir_keep_alone(struct mir_edit *edit, const struct mir_site *site) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    if (function != site->function)
      mir_drop_function(edit, &(struct mir_site){.function = function});
}
