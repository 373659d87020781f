#include "triage/batch.h"

#include <stdlib.h>

bool batch_is_in_shard(const struct batch *batch, uint64_t number) {
  return number % batch->options->shard_count + 1 == batch->options->shard;
}

void batch_fail(struct batch *batch, char *error) {
  pthread_mutex_lock(&batch->lock);
  if (batch->error)
    free(error);
  else
    batch->error = error;
  pthread_mutex_unlock(&batch->lock);
  cancel_fire(&batch->alarm.cancel);
}

void batch_record(struct batch *batch, uint64_t key, json_t *record) {
  char *error = NULL;
  if (!journal_append(&batch->journal, key, record, &error))
    batch_fail(batch, error);
}
