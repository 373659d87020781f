#include "report/explanation_json.h"

#include "report/explanation_text.h"
#include "report/json_values.h"

static json_t *json_of_cure(const struct cure_trial *trial) {
  static const char *const kinds[] = {
      [CURE_BY_RELEASE] = "release", [CURE_BY_SELECTOR] = "selector", [CURE_BY_LEVEL] = "level",
      [CURE_BY_WAVE] = "wave",       [CURE_BY_GPU] = "gpu",           [CURE_BY_FEATURE] = "feature",
      [CURE_BY_FLAG] = "flag"};
  const struct cure *cure = &trial->cure;
  json_t *of_input =
      trial->of_input == OUTCOME_UNTRIED ? NULL : json_boolean(trial->of_input == OUTCOME_COMPILES);
  return json_pack("{ss so so so so*}", "kind", kinds[cure->kind], "name",
                   json_of_bytes(cure->name), "llvm", json_of_bytes(cure->toolchain->version),
                   "command", json_of_command(&cure->command), "cures_input", of_input);
}

static json_t *json_if_known(const char *bytes) {
  return bytes ? json_of_bytes(bytes) : NULL;
}

json_t *explanation_json(const struct explanation *explanation) {
  const struct provenance *provenance = &explanation->provenance;
  json_t *cures = json_array();
  FOR_ITEMS(trial, explanation->trials)
    if (trial->outcome == OUTCOME_COMPILES && !trial->needs_stripping)
      json_array_append_new(cures, json_of_cure(trial));
  FREED char *verdict = explanation_verdict(explanation);
  return json_pack("{so so* so* so* so}", "verdict", json_of_bytes(verdict), "instruction",
                   json_if_known(provenance->instruction), "made_by",
                   json_if_known(provenance_made_by(provenance)), "stage",
                   json_if_known(provenance->stage), "cures", cures);
}
