// A thread that tells the user of a first compile that runs long, as it may never end.
#pragma once

#include "pool/cancel.h"
#include "support/text.h"

#include <pthread.h>

struct long_compile_observer {
  void *context;
  // Several times a second, from another thread. `pass` is "" if it is not known.
  void (*show)(void *context, double seconds, const char *pass);
};

struct long_compile {
  const struct long_compile_observer *observer;
  pthread_t thread;
  struct cancel ended;
  pthread_mutex_t lock;
  char *pass;
};

void long_compile_watch(struct long_compile *watch, const struct long_compile_observer *observer);
// Takes the running pass from a stack dump.
void long_compile_note_stack(struct long_compile *watch, const struct text *dump);
void long_compile_end(struct long_compile *watch);
