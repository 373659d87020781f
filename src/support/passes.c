#include "support/passes.h"

_Static_assert(PASS_COUNT <= 64, "a set of passes is one 64-bit word");

const struct pass_info pass_infos[PASS_COUNT] = {
#define PASS(id, name, mode, phase, description) {name, MODE_##mode, phase, description},
#define TEXT_PASS PASS
#include "support/passes.def"
};
