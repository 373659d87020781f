// The edits of a module, as driver and engine both know them.
#pragma once

#include "search/search_host.h"

enum pass_property {
  NEEDS_NO_PRINT = 1 << 0, // it also works on the user's own text or bitcode
  SCRUBS = 1 << 1,         // --anonymize runs it before anything is saved
  COSMETIC = 1 << 2,       // `tidy` makes all its edits
  HIDDEN = 1 << 3,         // users neither see nor choose it
  ISOLATES = 1 << 4,       // it makes no dead code live; under a weak signature it runs first
  ONLY_FOR_MIR = 1 << 5,
};

enum pass_id {
#define PASS(id, ...) PASS_##id,
#define MIR_PASS PASS
#include "protocol/passes.def"
#undef MIR_PASS
#undef PASS
  PASS_COUNT
};

// Other modules that an engine derives from one. They are listed and made as a pass's candidates
// are, but are no part of the search.
enum derivation {
  DERIVE_FUNCTION_ALONE = PASS_COUNT, // one function and what it needs
  DERIVE_VARIANT,                     // the same module but for one property
  DERIVE_WITHOUT_OPERATIONS, // a site for each instruction, with its operation's shape as label
  EDIT_COUNT
};

extern const struct pass_info pass_infos[PASS_COUNT];

struct pass_set {
  bool has[PASS_COUNT];
};

// Those that have any of the properties.
struct pass_set passes_with_any(unsigned properties);
