// The releases of LLVM in which something changed that the driver cannot ask a compiler about. What
// a library offers is found out in engine/compat.c.
#pragma once

enum {
  FIRST_RELEASE_WITH_OPAQUE_POINTERS = 15,
  FIRST_RELEASE_KEEPING_USE_ORDER = 22, // through the C API
  FIRST_RELEASE_WITH_GPU_TRIPLES = 23,
  FIRST_RELEASE_WITH_NEW_SPELLINGS = 23,     // of types in diagnostics
  FIRST_RELEASE_WITHOUT_SIZE_PIPELINES = 23, // the functions' attributes alone ask for small code
  FIRST_RELEASE_WANTING_GPU_TRIPLES = 24,    // it warns of a triple that names no GPU
};
