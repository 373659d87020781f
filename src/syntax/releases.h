// Lists the releases of LLVM that changed something which the driver cannot ask a toolchain about.
// The features of an LLVM library are detected in engine/compat.c.
#pragma once

enum {
  FIRST_RELEASE_WITH_OPAQUE_POINTERS = 15,
  FIRST_RELEASE_DELETING_FUNCTIONS = 17, // llc deletes a function that the GPU cannot run.
  FIRST_RELEASE_KEEPING_USE_ORDER = 22,  // The C API keeps the order of use lists.
  FIRST_RELEASE_WITH_GPU_TRIPLES = 23,
  OLDEST_RELEASE = 14,                       // The tool works with no LLVM before this one.
  NEWEST_SOUGHT_RELEASE = 48,                // PATH is searched for each llc-N up to this one.
  FIRST_RELEASE_WITHOUT_SIZE_PIPELINES = 23, // Only function attributes ask for small code.
  FIRST_RELEASE_WITHOUT_FP_CONTRACT = 24,    // Only the flags of instructions allow contraction.
  FIRST_RELEASE_CHECKING_ALL_ASSEMBLY = 24,  // llc checks inline assembly when it writes text too.
  NEWEST_TRUNK = 24, // An x.0 before this one is a vendor's build, or an old one of trunk.
  FIRST_RELEASE_WANTING_GPU_TRIPLES = 24, // LLVM warns of a triple that names no GPU.
};
