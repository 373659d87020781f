// Tells apart the bugs behind one weak signature, by the operations that a reduction leaves.
#pragma once

#include "syntax/operations.h"
#include "triage/corpus.h"

// The id of the bug whose reduced module has these operations.
char *operations_id(const char *signature_id, const struct list *reduced);
// The operations of an input that its reduction kept, as the input has them. Another input with
// the same signature and all of these may hold the same bug.
struct list operations_kept(const struct list *original, const struct list *reduced);

struct fingerprint fingerprint_of(const struct list *operations);
// False for an empty `part`, which proves nothing.
bool fingerprint_holds(const struct fingerprint *whole, const struct fingerprint *part);
