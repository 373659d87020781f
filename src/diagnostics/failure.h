// Describes the first failure of a compiler's run, and compares failures by their signatures. A
// signature is the part of a failure that stays the same while a module shrinks; see
// docs/oracles.md.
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
  FAILURE_WRONG_CODE, // No diagnostic shows this kind, and no oracle can ask for it.
  FAILURE_KINDS
};

struct miscompilation;

// After failure_complete(), no string is NULL. A string that the diagnostics do not give is empty.
struct failure {
  enum failure_kind kind;
  bool weak;       // The signature names no operation, so different bugs may share it.
  unsigned guards; // These bits of `enum guard` say what edits must leave alone.
  char id[13];     // The id is a hash of the signature, in hexadecimal.
  char *signature; // An example is "cannot select: G_SEXTLOAD s32, addrspace 0, ...".
  char *title;     // The title of a bug report: "Cannot select AtomicLoadAdd in addrspace 5".
  char *family;    // Failures that differ only in type, operation or frames share a family.
  char *message;   // The line or lines that the compiler printed.
  char *pass;      // The failing LLVM pass, as the compiler prints its name.
  char *function;  // The name of the failing IR function, without quotes or @.
  char *operation; // The node, opcode or intrinsic that the message names, such as "G_PHI".
  char *subject;   // The text of the node or instruction that the message names, with its types.
  // The detail tells failures apart, but only between runs of one binary. It is a hash of the
  // offsets of unnamed frames, an assertion's line, or types that other releases do not print. It
  // is 0 if the failure has none of these.
  uint64_t detail;
  bool is_from_library; // An engine has shown the failure, and not a real llc or opt.
  bool faults_at_null;  // An engine has seen that the segfault is through a null pointer.
  struct miscompilation *miscompilation; // This is NULL unless the kind is FAILURE_WRONG_CODE.
};

// Derives the id, and the strings that are still NULL, from the signature.
void failure_complete(struct failure *failure);
// Whether two runs of one binary show the same failure. The ids and the details must be equal.
bool failure_same(const struct failure *one, const struct failure *other);
// Whether runs of two binaries, such as an engine and the real llc, show the same failure. Their
// stack frames may differ.
bool failure_alike(const struct failure *one, const struct failure *other);
// Compares two failures of one toolchain as strictly as the binaries that showed them allow.
bool failure_matches(const struct failure *one, const struct failure *other);
// Whether the IR verifier itself has crashed, as it can on IR that uses a deleted value.
bool failure_crashes_ir_verifier(const struct failure *failure);
// Whether the signature of this kind of failure needs nothing from a stack dump.
bool failure_is_known_by_message(enum failure_kind kind);
// Whether this kind of failure is a segfault or another signal, and not a check in the compiler.
bool failure_is_by_signal(enum failure_kind kind);
// Whether this kind of failure involves a stray pointer or a lack of memory, and so depends on what
// its process has done before.
bool failure_depends_on_heap(enum failure_kind kind);
const char *failure_kind_name(enum failure_kind kind);
struct failure failure_copy(const struct failure *failure);
void failure_free(struct failure *failure);

// Whether the compiler says nothing of the failure, so that only this program's reading of its
// output shows it. Every cure is then a witness for that reading.
static inline bool failure_shows_in_output(const struct failure *failure) {
  return failure->kind == FAILURE_WRONG_CODE;
}
// Whether the failure is that of a selector or a legalizer that has no rule for an operation.
bool failure_is_of_selection(const struct failure *failure);
// Whether the failure says that the variables in LDS or on the stack are too large together.
bool failure_is_storage_limit(const struct failure *failure);
