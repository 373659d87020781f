// The reference runs a kernel's IR for every work-item, with the meaning that LLVM gives it. It
// runs one work-item after another, each up to its next barrier, and stops at undefined behaviour.
#pragma once

#include "execute/ir/module.h"

struct reference_options {
  uint64_t most_steps; // A work-item that takes more steps is in an endless loop.
  int64_t watched;     // The loads of this work-item go into the trace.
  // These functions serve the generator of launches, and are otherwise NULL. The first fills in
  // the bytes that a work-item is about to load from a fresh part of a buffer. The second is told
  // of a work-item with undefined behaviour, and returns whether the others are to run on.
  void (*choose)(void *context, uint32_t work_item, size_t argument, uint64_t offset,
                 const struct type *type, uint8_t *bytes);
  bool (*forgive)(void *context, uint32_t work_item, bool is_endless);
  void *context;
};

// `kernel` must have been read by module_function().
struct execution reference_run(struct module *module, const struct function *kernel,
                               const struct launch *launch,
                               const struct reference_options *options);
// Whether the module's implicit arguments have the layout of code object version 5.
bool module_has_version_5(const struct module *module);
// Whether a launch gives this parameter a buffer, and not a value.
bool parameter_takes_buffer(const struct operand *parameter);
