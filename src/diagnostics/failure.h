// What a compiler's diagnostics say about the first failure of a run, and its signature: the part
// that stays the same while a module shrinks.
#pragma once

#include "support/process_result.h"

enum failure_kind {
  FAILURE_CANNOT_SELECT,
  FAILURE_LEGALIZE,
  FAILURE_TRANSLATE,
  FAILURE_REGISTER_BANK,
  FAILURE_CALL_LOWERING,
  FAILURE_REGISTER_ALLOCATION,
  FAILURE_MACHINE_VERIFIER,
  FAILURE_IR_VERIFIER,
  FAILURE_ASSERTION,
  FAILURE_SEGFAULT,
  FAILURE_STACK_OVERFLOW,
  FAILURE_SIGNAL,
  FAILURE_OUT_OF_MEMORY,
  FAILURE_FATAL_ERROR,
  FAILURE_ERROR,
  FAILURE_HANG,
  FAILURE_KINDS
};

// No string is NULL; one that the diagnostics do not give is empty.
struct failure {
  enum failure_kind kind;
  bool weak;       // the signature names no operation
  unsigned guards; // enum guard
  char id[13];     // a hash of the signature
  char *signature; // one line: "cannot select: G_SEXTLOAD s32, addrspace 0, ..."
  char *title;     // for a bug tracker: "Cannot select AtomicLoadAdd in addrspace 5"
  char *family;    // equal for failures that differ only in type or operation
  char *message;   // the compiler's own line or lines
  char *pass;      // as the compiler prints it
  char *function;  // the IR function, unquoted and without @
  char *operation; // the node, opcode or intrinsic that is named: "AtomicLoadAdd", "G_PHI"
  char *subject;   // the text of the node or instruction that is named, with its types
  // A hash of what tells failures apart within one binary only: the offsets of unnamed frames, an
  // assertion's line, types that other releases do not print. Or 0.
  uint64_t detail;
  // Where amdgpu-reduce 1.0 gave this failure another signature and id: those. Else empty.
  char *former_signature;
  char former_id[13];
};

// Derives the ids, and the strings that are still NULL, from the signature.
void failure_complete(struct failure *failure);
// For two runs of one binary.
bool failure_same(const struct failure *one, const struct failure *other);
// For runs of two binaries, such as an engine and the real llc, whose stack frames differ.
bool failure_alike(const struct failure *one, const struct failure *other);
const char *failure_kind_name(enum failure_kind kind);
struct failure failure_copy(const struct failure *failure);
void failure_free(struct failure *failure);

// Whether the variables in LDS or on the stack are too large together.
bool failure_is_storage_limit(const struct failure *failure);
