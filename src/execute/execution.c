#include "execute/execution.h"

#include <stdlib.h>
#include <string.h>

struct region region_create(size_t size) {
  return (struct region){
      .size = size, .bytes = xcalloc(size + 1, 1), .cells = xcalloc(size + 1, sizeof(struct cell))};
}

void region_free(struct region *region) {
  free(region->bytes);
  free(region->cells);
}

static void put(const struct region *region, size_t offset, uint32_t value, size_t bytes) {
  memcpy(region->bytes + offset, &value, bytes);
}

static struct region region_of(const struct argument *argument) {
  size_t period = argument->bytes.length;
  struct region region = region_create(argument->buffer_size ? argument->buffer_size : period);
  memcpy(region.bytes, argument->bytes.data, period < region.size ? period : region.size);
  for (size_t done = period; done < region.size; done *= 2)
    memcpy(region.bytes + done, region.bytes, 2 * done < region.size ? done : region.size - done);
  return region;
}

struct execution execution_begin(const struct launch *launch, bool has_version_5) {
  enum { PACKET_BYTES = 64, SETUP = 2, WORKGROUP = 4, GRID = 12 };
  enum { BLOCK_COUNT = 0, GROUP_SIZE = 12, GRID_DIMENSIONS = 64 };
  struct execution execution = {.packet = region_create(PACKET_BYTES),
                                .implicit = region_create(IMPLICIT_BYTES)};
  execution.packet.is_read_only = execution.implicit.is_read_only = true;
  uint32_t dimensions = launch->grid[2] > 1 ? 3 : launch->grid[1] > 1 ? 2 : 1;
  put(&execution.packet, SETUP, dimensions, 2);
  for (size_t axis = 0; axis < AXES; axis++) {
    uint32_t size = launch->workgroup[axis];
    put(&execution.packet, WORKGROUP + 2 * axis, size, 2);
    put(&execution.packet, GRID + 4 * axis, launch->grid[axis], 4);
    if (has_version_5) {
      put(&execution.implicit, BLOCK_COUNT + 4 * axis, launch->grid[axis] / size, 4);
      put(&execution.implicit, GROUP_SIZE + 2 * axis, size, 2);
      put(&execution.implicit, GRID_DIMENSIONS, dimensions, 2);
    }
  }
  FOR_ITEMS(argument, launch->arguments)
    ARRAY_PUSH(execution.arguments, region_of(argument));
  return execution;
}

struct region *execution_region(struct execution *execution, uint64_t zone) {
  return zone == PACKET_ZONE     ? &execution->packet
         : zone == IMPLICIT_ZONE ? &execution->implicit
         : zone - FIRST_ARGUMENT_ZONE < execution->arguments.count
             ? &execution->arguments.items[zone - FIRST_ARGUMENT_ZONE]
             : NULL;
}

void execution_stop(struct execution *execution, jmp_buf end, enum ending ending, char *why) {
  execution->ending = ending;
  replace_string(&execution->why, why);
  longjmp(end, 1);
}

void execution_free(struct execution *execution) {
  ARRAY_FREE(execution->arguments, region_free);
  region_free(&execution->packet);
  region_free(&execution->implicit);
  free(execution->why);
  free(execution->approximation);
  list_free(&execution->trace);
  *execution = (struct execution){0};
}
