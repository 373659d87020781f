// The part of comgr's C API that is needed to copy an action and to run the copy. comgr is ROCm's
// library for compiling at run time. The build does not need ROCm, so the types are declared here.
// Every function returns 0 for success.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Actions, data objects and data sets are all named by such a handle.
struct comgr_handle {
  uint64_t value;
};

enum comgr_data_kind {
  COMGR_DATA_SOURCE = 1,
  COMGR_DATA_INCLUDE = 2,
  COMGR_DATA_PRECOMPILED_HEADER = 3,
  COMGR_DATA_BITCODE = 6,
};

typedef int comgr_do_action(int kind, struct comgr_handle info, struct comgr_handle inputs,
                            struct comgr_handle results);
typedef int comgr_create(struct comgr_handle *created);
typedef int comgr_set_flag(struct comgr_handle info, bool value);
typedef int comgr_set_string(struct comgr_handle object, const char *string);
// Without a buffer, such a function only stores the size.
typedef int comgr_get_bytes(struct comgr_handle object, size_t *size, char *buffer);
