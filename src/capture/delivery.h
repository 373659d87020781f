// Hands the failures of a watched command to their receiver, with what is known of the whole build.
// Any thread may call these functions.
#pragma once

#include "capture/watched_process.h"
#include "input/input.h"

#include <pthread.h>
#include <stdatomic.h>

// A receiver is called with each failure, one at a time, from any thread. It may take ownership of
// the input and leave zeros. An input without a module has `build.why_no_module`. The receiver
// returns whether it wants more failures.
typedef bool failure_receiver(void *context, struct input *input);

struct delivery {
  // The owner sets this first group of members, initializes the locks, and zeros the rest.
  failure_receiver *receive;
  void *context;
  const char *confine_library;
  const struct cancel *interrupted;
  double started;
  bool takes_every_module; // The receiver also gets the modules that compile.

  pthread_mutex_t gpus_lock, receiver_lock;
  struct list gpus;
  ARRAY(pid_t) processes; // `gpus_lock` guards these too.
  atomic_bool has_enough; // The receiver wants no more failures.
};

// Notes that clang compiles for this GPU.
void delivery_add_gpu(struct delivery *delivery, const char *gpu);
// Returns the GPUs that clang has compiled for so far, as in "gfx1030, gfx90a", or NULL if there
// are none.
char *delivery_gpus(struct delivery *delivery);
// These two functions remember the processes whose modules healthy_modules.c has taken, so that no
// module is taken twice.
void delivery_note_process(struct delivery *delivery, pid_t process);
bool delivery_knows_process(struct delivery *delivery, pid_t process);
// Whether it is still worth taking a module from a failed process.
bool delivery_wants_modules(const struct delivery *delivery);
// Returns the limits for running a failed process again.
struct rerun_context delivery_rerun_context(const struct delivery *delivery);
void delivery_send(struct delivery *delivery, struct input *input);
void delivery_free(struct delivery *delivery);
