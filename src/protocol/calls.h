// Sends and receives the calls to a fork server. A call is a few descriptors, passed over the
// server's control socket.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
  // A server that the driver has started finds its control socket at this descriptor.
  SERVER_CONTROL_DESCRIPTOR = 3,
  CALL_DESCRIPTORS = 4, // The largest number of descriptors in a call.
};

bool call_send(int control, const int *descriptors, size_t count);
// Receives a call. Returns the number of its descriptors, or 0 once the driver is gone.
size_t call_receive(int control, int descriptors[CALL_DESCRIPTORS]);
