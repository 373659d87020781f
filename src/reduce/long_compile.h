// Tells the user for how long a compile has run, and in which pass.
#pragma once

#include "compiler/compiler.h"
#include "process/ticker.h"

struct long_compile_observer {
  void *context;
  // From another thread, several times a second. `pass` is "" if it is not known.
  void (*show)(void *context, double seconds, const char *pass);
};

struct long_compile {
  struct long_compile_observer observer;
  struct ticker ticker;
  double started;
  pthread_mutex_t lock;
  char pass[128];
};

// Watches the compiles that are run with `options`, unless the observer is zeros.
void long_compile_watch(struct long_compile *watch, struct long_compile_observer observer,
                        struct compile_options *options);
void long_compile_end(struct long_compile *watch);
