// A monotonic clock for deadlines and statistics.
#pragma once

#include <math.h>
#include <time.h>

// A time limit or a deadline that is never reached.
#define NO_LIMIT ((double)INFINITY)

static inline double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
