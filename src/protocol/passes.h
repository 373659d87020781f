// The reduction passes and the other edits of a module, as both the driver and the engine know
// them. passes.def lists the passes.
#pragma once

#include "search/search_host.h"

enum pass_property {
  NEEDS_NO_PRINT = 1 << 0, // The pass also works on the user's own text or bitcode.
  SCRUBS = 1 << 1,         // --anonymize runs the pass before anything is saved.
  COSMETIC = 1 << 2,       // The pass `tidy` makes all edits of this pass too.
  HIDDEN = 1 << 3,         // Users neither see nor choose the pass.
  // The pass only removes what the failure cannot depend on, and so cannot uncover another bug. If
  // a failure's message is too vague to tell bugs apart, such passes run before all others.
  ISOLATES = 1 << 4,
};

enum pass_id {
#define PASS(id, ...) PASS_##id,
#include "protocol/passes.def"
#undef PASS
  PASS_COUNT
};

// A derivation makes another module from the current one. Its sites are listed and its modules are
// made like those of a pass, but a derivation is no part of the search.
enum derivation {
  DERIVE_FUNCTION_ALONE = PASS_COUNT, // The module keeps one function and what that function needs.
  DERIVE_VARIANT,                     // The module changes in one property.
  // The module loses some instructions. Each instruction is a site, whose label is the shape of its
  // operation.
  DERIVE_WITHOUT_OPERATIONS,
  EDIT_COUNT
};

extern const struct pass_info pass_infos[PASS_COUNT];

struct pass_set {
  bool has[PASS_COUNT];
};

// Returns the passes that have any of the properties.
struct pass_set passes_with_any(unsigned properties);
// Whether the engine implements a pass. The engine implements every derivation.
bool engine_has_pass(size_t pass);
