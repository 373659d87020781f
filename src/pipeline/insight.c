#include "pipeline/insight.h"

#include "analysis/locate.h"

bool insight_find(struct run_facts *facts, const struct testcase *start,
                  enum explanation_depth depth, const struct cancel *limit,
                  const struct cancel *stop, struct insight *insight) {
  const struct testcase *result = &facts->reduction->result;
  bool explains = testcase_kind(result) == RESULT_OF_FAILURE;
  if (explains) {
    FREED_BY(shortest_command_free)
    struct shortest_command failing = shortest_command_start(facts->baseline, result, stop);
    insight->explanation = explanation_find(&failing, &facts->reduction->input_function, depth);
  }
  // Source lines are looked for only if the result is an editor's print, and not still the user's
  // own file.
  if (result->is_printed)
    insight->source = locate_in_source(facts->baseline, start, result, limit);
  if (cancel_is_fired(stop))
    return false;
  facts->explanation = explains ? &insight->explanation : NULL;
  facts->source = &insight->source;
  return true;
}

void insight_free(struct insight *insight) {
  explanation_free(&insight->explanation);
  source_places_free(&insight->source);
}
