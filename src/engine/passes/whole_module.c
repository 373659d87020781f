// Passes whose one site is the whole module.
#include "engine/passes/pass.h"

#include <llvm-c/DebugInfo.h>

void list_debug_info(struct edit *edit, struct sites *sites) {
  if (LLVMGetNamedMetadataNumOperands(edit->parsed->module, "llvm.dbg.cu"))
    ADD_SITE(sites, .weight = 1);
}

void apply_debug_info(struct edit *edit, const struct sites *chosen) {
  (void)chosen;
  LLVMStripModuleDebugInfo(edit->parsed->module);
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (starts_with(value_name(function), "llvm.dbg."))
      map_put(&edit->maybe_unused, function, true);
}

void list_reprint(struct edit *edit, struct sites *sites) {
  if (!edit->parsed->text)
    ADD_SITE(sites, .weight = 1);
}

void apply_reprint(struct edit *edit, const struct sites *chosen) {
  (void)edit, (void)chosen;
}

void list_tidy(struct edit *edit, struct sites *sites) {
  (void)edit;
  ADD_SITE(sites, .weight = 1);
}

void apply_tidy(struct edit *edit, const struct sites *chosen) {
  (void)chosen;
  edit->tidies = true;
}
