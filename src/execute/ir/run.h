// The state of the reference while it runs a launch. interpreter.c has its control flow, and
// memory.c its memory.
#pragma once

#include "execute/ir/reference.h"

struct frame {
  const struct function *function;
  struct scalar *values;
  size_t block, next, first_alloca;
};

struct work_item {
  uint32_t number, local[AXES], group[AXES];
  ARRAY(struct frame) frames; // The work-item has ended when none is left.
  ARRAY(struct region) allocas;
  const struct instruction *current;
  uint64_t steps;
};

struct run {
  struct module *module;
  const struct launch *launch;
  const struct reference_options *options;
  const struct function *kernel;
  struct execution execution;
  ARRAY(struct region) variables;
  ARRAY(struct work_item) items; // The work-items of the current workgroup.
  struct work_item *item;
  uint32_t phase;
  size_t held_scalars;
  struct scalar *scratch; // The values of phis wait here.
  size_t scratch_count;
  jmp_buf end;
};

// Ends the run. The message goes on from "work-item 3", and the current instruction follows it.
__attribute__((format(printf, 3, 4))) _Noreturn void run_stop(struct run *run, enum ending ending,
                                                              const char *format, ...);
// Stops the run unless the scalar has one value. `use` is a verb, such as "branches on".
uint128 run_use(struct run *run, struct scalar scalar, const char *use);

// Returns the object that the pointer points into or near, and stores the pointer's offset from its
// start. Returns NULL if there is no such object.
struct region *memory_find(struct run *run, uint128 pointer, unsigned space, uint64_t *offset);
// Loads or stores the value through the current instruction's operand with this index.
void memory_access(struct run *run, size_t pointer, const struct type *type, struct scalar *value,
                   bool is_store);
// Reads a value from the bytes of an argument.
void memory_read_argument(struct run *run, size_t argument, const struct type *type,
                          struct scalar *value);
// Carries out the current call of memcpy, memmove or memset.
void memory_copy_or_set(struct run *run);
// Makes all bytes unwritten, and forgets who has used them.
void region_forget(struct region *region);
