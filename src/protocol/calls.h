// A call to a server is a few descriptors, sent over its control socket.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
  SERVER_CONTROL_DESCRIPTOR = 3, // where a server that the driver has started finds that socket
  CALL_DESCRIPTORS = 4,          // at most
};

bool call_send(int control, const int *descriptors, size_t count);
// Returns the number of descriptors; 0 once the driver is gone.
size_t call_receive(int control, int descriptors[CALL_DESCRIPTORS]);
