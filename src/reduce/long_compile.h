// Tells the user for how long a compile has run, and in which pass.
#pragma once

#include "process/ticker.h"
#include "toolchain/run.h"

struct long_compile_observer {
  void *context;
  // Shows the time and the pass. This is called from another thread, several times a second. `pass`
  // is "" if it is not known.
  void (*show)(void *context, double seconds, const char *pass);
};

struct long_compile {
  struct long_compile_observer observer;
  struct ticker ticker;
  double started;
  pthread_mutex_t lock;
  char pass[128];
};

// Watches the compiles that are run with `run`. Does nothing if the observer has no `show`.
void long_compile_watch(struct long_compile *watch, struct long_compile_observer observer,
                        struct run_request *run);
void long_compile_end(struct long_compile *watch);
