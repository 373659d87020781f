// Edits the IR section of a MIR file with the passes over plain IR, and updates the machine
// functions' references to that section.
#pragma once

#include "format/mir/passes.h"
#include "format/text_ir/passes.h"

// A listing holds the sites that one pass over plain IR has in the IR section.
struct ir_listing {
  struct plain_module module;
  struct plain_sites sites;
  size_t count;
};

// Whether a pass over plain IR may run on the IR section.
bool mir_ir_has_pass(size_t pass);
// Lists a pass's sites in the IR section. The listing is empty if there is no IR section, or if
// mir_ir_has_pass() does not hold for the pass.
struct ir_listing mir_list_ir(const struct mir_edit *edit, size_t pass);
void mir_apply_ir(struct mir_edit *edit, const struct ir_listing *listing,
                  const struct trial *trial);
void ir_listing_free(struct ir_listing *listing);

// Removes the IR definitions of removed machine functions, and whatever nothing uses any more.
// Drops the MIR's references to what is gone. Returns false if a reference cannot be dropped, or if
// the IR cannot be repaired.
bool mir_repair_ir_section(struct mir_edit *edit);
