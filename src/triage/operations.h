// A weak signature, such as "unsupported libcall legalization", can stand for several bugs. This
// module tells them apart by the operations that a reduction leaves, such as `fmul fp128`.
#pragma once

#include "syntax/operations.h"
#include "triage/corpus.h"

// Returns the id of the bug whose reduced module has these operations.
char *operations_id(const char *signature_id, const struct list *reduced);
// Returns the operations of an input that its reduction has kept, with the vector lengths that the
// input has. Another input with the same signature and all of these operations may have the same
// bug.
struct list operations_kept(const struct list *original, const struct list *reduced);

struct fingerprint fingerprint_of(const struct list *operations);
// Whether `whole` has every operation of `part`. The answer is false for an empty `part`, which
// proves nothing.
bool fingerprint_contains(const struct fingerprint *whole, const struct fingerprint *part);
