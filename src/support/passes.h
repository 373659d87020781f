// The names of the passes, as driver and engine both know them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum pass_id {
#define PASS(id, ...) PASS_##id,
#define TEXT_PASS PASS
#include "support/passes.def"
#undef PASS
#undef TEXT_PASS
  PASS_COUNT
};

enum { SEARCHED_PASSES = PASS_alone };

enum pass_mode {
  MODE_SETS, // sites combine: try large sets, then smaller ones
  MODE_EACH, // sites are tried one at a time
  MODE_BEST, // sites are alternatives, best first: the first that works ends the pass
};

struct pass_info {
  const char *name;
  enum pass_mode mode;
  unsigned first_phase;
  const char *description;
};

extern const struct pass_info pass_infos[PASS_COUNT];

#define PASS_BIT(pass) (UINT64_C(1) << (pass))
// Those that users see and choose among.
#define PUBLIC_PASSES (PASS_BIT(SEARCHED_PASSES) - 1 - PASS_BIT(PASS_reprint))

// Sites of one pass, from `begin` up to but not including `end`.
struct site_range {
  uint32_t begin, end;
};
