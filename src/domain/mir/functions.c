// Passes over MIR's functions as wholes.
#include "domain/mir/passes.h"

#include <string.h>

void mir_list_functions(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    uint32_t weight = 1;
    FOR_MIR_BLOCKS(block, function)
      weight += (uint32_t)block->code.count;
    ADD_MIR_SITE(sites, function, .weight = weight);
  }
}

// No pass runs without one.
void mir_list_spare_functions(struct mir_edit *edit, struct mir_sites *sites) {
  if (edit->module.functions.count > 1)
    mir_list_functions(edit, sites);
}

void mir_drop_function(struct mir_edit *edit, const struct mir_site *site) {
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
