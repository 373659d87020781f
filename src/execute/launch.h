// A launch is all that a run of a kernel needs besides its code: the grid, and each argument's
// value or contents. docs/wrong-code.md has its form in JSON.
#pragma once

#include "support/text.h"

#include <jansson.h>

enum {
  AXES = 3,
  MAX_WORKGROUP_ITEMS = 1024,
  MAX_GRID_ITEMS = 1 << 16,
  MAX_BUFFER_BYTES = 4 << 20,
  MAX_LAUNCH_BYTES = 16 << 20,
};

struct argument {
  size_t buffer_size; // The size is 0 for an argument that is passed by value.
  struct text bytes;  // The value, or the bytes that are repeated to fill the buffer.
};

struct launch {
  char *kernel;                         // The name is "" for the module's only kernel.
  uint32_t grid[AXES], workgroup[AXES]; // Both are counted in work-items.
  ARRAY(struct argument) arguments;
};

// Work-items are numbered workgroup by workgroup, and x counts fastest.
static inline uint32_t volume_of(const uint32_t sizes[AXES]) {
  return sizes[0] * sizes[1] * sizes[2];
}

// Stores a work-item's place in its workgroup, and the workgroup's place in the grid.
void launch_locate(const struct launch *launch, uint32_t item, uint32_t local[AXES],
                   uint32_t group[AXES]);

// Reads JSON. The launch must be freed even if reading fails.
bool launch_from_text(const char *bytes, size_t length, struct launch *launch, char **error);
json_t *launch_to_json(const struct launch *launch);
struct launch launch_copy(const struct launch *launch);
void launch_free(struct launch *launch);
