// Updates a machine function's references to the values, blocks, symbols and metadata of the IR
// section. That is needed after an edit of that section, and where llc has printed MIR that it
// cannot parse. references.c also has the pass `metadata` of MIR, which drops the references of an
// instruction.
#pragma once

#include "format/mir/module.h"

// A resolver is given a name as IR spells it, such as %p, @lds or !5. It returns the current name,
// which the caller frees, or NULL if the named thing is gone.
typedef char *reference_resolver(void *context, const char *name);

// Resolves each reference, and drops the references to what is gone. Returns false if a reference
// cannot be dropped, because it is a symbol operand or an operand of a debug instruction.
bool mir_resolve_references(struct mir_module *module, struct mir_function *function,
                            reference_resolver *resolve, void *context);
