// The passes whose only site is the whole module: `debug-info`, `reprint` and `tidy`.
#include "engine/passes/pass.h"

#include <llvm-c/DebugInfo.h>

void list_debug_info(struct edit *edit, struct sites *sites) {
  if (LLVMGetNamedMetadataNumOperands(edit->parsed->module, "llvm.dbg.cu"))
    ADD_SITE(sites, .weight = 1);
}

void apply_debug_info(struct edit *edit, const struct sites *chosen) {
  (void)chosen;
  LLVMStripModuleDebugInfo(edit->parsed->module);
  // Stripping may leave the declarations of the debug intrinsics behind. Marking them has them
  // deleted at the end of the edit.
  FOR_FUNCTIONS(function, edit->parsed->module)
    if (starts_with(value_name(function), "llvm.dbg."))
      map_put(&edit->maybe_unused, function, true);
}

// The module has no printed text only while it is the user's own input. The passes that edit text
// cannot work until a print of it has been accepted.
void list_reprint(struct edit *edit, struct sites *sites) {
  if (!edit->parsed->text)
    ADD_SITE(sites, .weight = 1);
}

// Changes nothing, because every candidate is printed anyway.
void apply_reprint(struct edit *edit, const struct sites *chosen) {
  (void)edit, (void)chosen;
}

void list_tidy(struct edit *edit, struct sites *sites) {
  (void)edit;
  ADD_SITE(sites, .weight = 1);
}

// Only sets a flag, on which candidate_make() applies every cosmetic pass at all of its sites.
void apply_tidy(struct edit *edit, const struct sites *chosen) {
  (void)chosen;
  edit->tidies = true;
}
