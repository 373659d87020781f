// The connections from a watched process to the drivers; see protocol/capture.h. These functions
// may be called in a signal handler. Where no driver listens, they do nothing.
#pragma once

#include "protocol/capture.h"

#include <stdbool.h>

// Marks a function that takes the place of another library's function of the same name.
#define INTERPOSED __attribute__((visibility("default")))

// A process has several drivers if one watched command runs another, as a compiler launcher does.
enum { MAX_DRIVERS = 4 };

// An event that is being sent. A zero-initialized one goes to nobody.
struct driver_event {
  int connections[MAX_DRIVERS];
  size_t count;
  int cancel_state;
};

// Reads the sockets' names from the environment, before the program can change that.
void driver_find(void);
bool driver_is_known(void);

// Announces an event to the drivers. The thread cannot be cancelled until the event has ended.
struct driver_event driver_begin_event(enum capture_event event, int exit_status);
void driver_send(const struct driver_event *event, const void *bytes, size_t length);
void driver_send_field(const struct driver_event *event, unsigned tag, int number,
                       const char *bytes, size_t length);
// Waits until the drivers have dealt with the event, and closes the connections.
void driver_end_event(const struct driver_event *event);
