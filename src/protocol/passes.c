#include "protocol/passes.h"

const struct pass_info pass_infos[PASS_COUNT] = {
#define PASS(id, name, mode, phase, properties, description) \
  {name, MODE_##mode, phase, properties, ((properties) & (SCRUBS | COSMETIC)) != 0, description},
#include "protocol/passes.def"
};

struct pass_set passes_with_any(unsigned properties) {
  struct pass_set set;
  for (size_t i = 0; i < PASS_COUNT; i++)
    set.has[i] = pass_infos[i].properties & properties;
  return set;
}

bool engine_has_pass(size_t pass) {
  static const bool has[PASS_COUNT] = {
#define ENGINE_PASS(id, apply) [PASS_##id] = true,
#include "protocol/engine_passes.def"
  };
  // The numbers from PASS_COUNT on are the derivations, all of which the engine implements.
  return pass >= PASS_COUNT || has[pass];
}
