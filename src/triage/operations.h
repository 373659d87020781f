// Tells apart the bugs behind one weak signature. An operation is an opcode or an intrinsic with
// its types: "fmul fp128", "store <4 x i8> addrspace(7)". Reducing a weak failure deletes
// operations and shortens vectors but changes nothing else about them, so what is left names the
// bug. Ids are made from these spellings, which must therefore never change.
#pragma once

#include "triage/corpus.h"

// The distinct operations of printed IR, sorted: those of `function` if the module defines it, and
// otherwise all.
struct list operations_in(const char *module, const char *function);
// The id of the bug whose reduced module has these operations.
char *operations_id(const char *signature_id, const struct list *reduced);
// The operations of an input that its reduction kept, as the input has them. Another input with
// the same signature and all of these holds the same bug, and need not be reduced.
struct list operations_kept(const struct list *original, const struct list *reduced);

struct fingerprint fingerprint_of(const struct list *operations);
// False for an empty `part`, which proves nothing.
bool fingerprint_holds(const struct fingerprint *whole, const struct fingerprint *part);
