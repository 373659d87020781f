// Listens on the socket through which the processes of a watched command report their events to the
// driver; see protocol/capture.h. Each event is handled in a thread of its own.
#pragma once

#include "capture/watched_process.h"
#include "protocol/capture.h"

#include <pthread.h>

struct capture_message {
  struct capture_header header;
  pid_t sender;
  // The sender's details are read only for the events that may lead to a module.
  struct watched_process process;
  struct text payload;
  int connection;
};

struct listener {
  // The owner sets `handle` and `context`. The handler may go on after it has released the sender.
  void (*handle)(void *context, struct capture_message *message);
  void *context;

  char *name; // The value for CAPTURE_VARIABLE.
  int socket;
  struct cancel is_closing;
  pthread_t acceptor;
  pthread_mutex_t lock;
  pthread_cond_t handler_ended;
  size_t running_handlers;
};

bool listener_start(struct listener *listener, char **error);
// Lets the sender, which waits for the driver, continue. This also happens when the handler
// returns.
void capture_message_release(struct capture_message *message);
// Accepts no more events, fires `is_closing`, and waits for the handlers.
void listener_stop(struct listener *listener);
