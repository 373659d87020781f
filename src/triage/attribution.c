#include "triage/attribution.h"

#include <string.h>

const char *bug_cause(const struct batch *batch, const struct bug *bug) {
  const struct known_failure *known = known_find(&batch->known, bug->id);
  return bug->cause ? bug->cause : known && known->cause ? known->cause : "unknown";
}

const char *bug_source_file(const struct bug *bug) {
  return bug->file ? bug->file : bug->source->source_file;
}

char *bug_place(const struct bug *bug) {
  const char *file = bug_source_file(bug);
  return bug->file ? xformat("%s:%lu", file, bug->line) : xstrdup(file ? file : "");
}

// A failure that the file lists under its signature's id stands for every bug with that signature.
bool known_failure_is_gone(const struct batch *batch, const struct known_failure *known) {
  FOR_ITEMS(bug, batch->bugs) {
    const struct symptom *symptom = (*bug)->source->symptom;
    bool shares_place = false;
    FOR_ITEMS(place, known->places)
      shares_place |= list_contains(&symptom->places, *place) && known->signature_id &&
                      strcmp(known->signature_id, symptom->id) == 0;
    if (shares_place || strcmp((*bug)->id, known->id) == 0 || strcmp(symptom->id, known->id) == 0)
      return false;
  }
  FOR_ITEMS(entry, batch->corpus)
    if (entry_is_unjudged(entry) && known_covers_input(known, entry->path))
      return false;
  return !batch->is_partial;
}
