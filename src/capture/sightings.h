// Keeps track of the processes of a watched command that report a failure, and makes an input of
// each failure.
#pragma once

#include "capture/back_end_runs.h"
#include "capture/delivery.h"
#include "capture/listener.h"

struct sightings {
  // The owner sets this first group of members, initializes the locks, and zeros the rest.
  struct delivery *delivery;
  const struct cancel *command_has_ended;

  pthread_mutex_t lock;
  ARRAY(struct sighting *) all;
  struct back_end_runs runs;
  // These processes have no sighting with a module, but their failures have been delivered.
  ARRAY(pid_t) accounted_for;
};

// Handles one event of a listener. A failure that has a module is delivered when its process has
// ended.
void sightings_handle(void *sightings, struct capture_message *message);
// Delivers the failures that have no module. The crashes among `error_lines`, from the command's
// output, that no watched process has printed make one more failure together. Call this after the
// listener has stopped.
void sightings_finish(struct sightings *sightings, const struct list *error_lines);
void sightings_free(struct sightings *sightings);
