// Remembers the edits that have lost the failure, so that a long search does not test them again in
// every round. An edit is known by the lines that it changes and by their neighbours, whatever the
// format. So it is tested again once something near it has changed, or once the module has shrunk
// by a good part. A short search remembers nothing, and so ends at a true fixed point.
#pragma once

#include "support/map.h"
#include "support/memory.h"
#include "support/text.h"

#include <pthread.h>

// A zero-initialized set is empty.
struct futile_edits {
  pthread_mutex_t lock;
  struct map module_size_of; // For each edit, the size of the module in which it was tested.
  ARRAY(uint64_t) of_current_module;
  uint64_t current_size;
  size_t rejections;
};

// Returns a sum over the module's neighbourhoods of lines, in which names count without their
// numbers. The difference between two such sums stands for the edit between the two modules.
uint64_t module_shape(const struct text *module);
// Whether the edit has lost the failure in an earlier module. Any thread may call this function.
bool futile_edits_has(struct futile_edits *edits, uint64_t edit);
// Notes an edit that has lost the failure in the current module. It counts from the next module on,
// so that the timing of tests has no effect.
void futile_edits_note(struct futile_edits *edits, uint64_t edit);
// Turns to a new current module, which has this much code.
void futile_edits_advance(struct futile_edits *edits, uint64_t size);
// Forgets all edits, and leaves an empty set.
void futile_edits_clear(struct futile_edits *edits);
