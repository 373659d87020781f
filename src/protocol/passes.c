#include "protocol/passes.h"

const struct pass_info pass_infos[PASS_COUNT] = {
#define PASS(id, apply, name, mode, phase, properties, description) \
  {name, MODE_##mode, phase, properties, description},
#define MIR_PASS(id, name, mode, phase, properties, description) \
  PASS(id, , name, mode, phase, (properties) | ONLY_FOR_MIR, description)
#include "protocol/passes.def"
#undef MIR_PASS
};

struct pass_set passes_with_any(unsigned properties) {
  struct pass_set set;
  for (size_t i = 0; i < PASS_COUNT; i++)
    set.has[i] = pass_infos[i].properties & properties;
  return set;
}
