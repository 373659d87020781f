// The IR section of a MIR file. The passes over plain IR edit it, and the functions follow.
#pragma once

#include "domain/mir/passes.h"
#include "domain/plain_ir/passes.h"

// One pass of plain IR with its sites.
struct ir_listing {
  struct plain_module module;
  struct plain_sites sites;
  size_t count;
};

// Whether the pass leaves the MIR as it is.
bool mir_ir_has_pass(size_t pass);
// It has no sites without an IR section, or for any other pass.
struct ir_listing mir_list_ir(const struct mir_edit *edit, size_t pass);
void mir_apply_ir(struct mir_edit *edit, const struct ir_listing *listing,
                  const struct trial *trial);
void ir_listing_free(struct ir_listing *listing);

// A function that is gone loses its definition, and what nothing names goes. References to what is
// gone are dropped; false if one cannot be.
bool mir_repair_ir_section(struct mir_edit *edit);
