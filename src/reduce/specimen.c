#include "reduce/specimen.h"

#include <stdlib.h>

void specimen_copy(struct specimen *copy, const struct specimen *specimen) {
  *copy = (struct specimen){.is_printed = specimen->is_printed,
                            .facts = specimen->facts,
                            .has_failure = specimen->has_failure,
                            .processor_seconds = specimen->processor_seconds};
  text_append(&copy->text, specimen->text.data, specimen->text.length);
  if (specimen->has_failure)
    failure_copy(&copy->failure, &specimen->failure);
}

void specimen_free(struct specimen *specimen) {
  text_free(&specimen->text);
  if (specimen->has_failure)
    failure_free(&specimen->failure);
  *specimen = (struct specimen){0};
}

void specimens_free(struct specimens *specimens) {
  for (size_t i = 0; i < specimens->count; i++)
    specimen_free(&specimens->items[i]);
  free(specimens->items);
  *specimens = (struct specimens){0};
}
