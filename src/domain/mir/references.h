// What a MIR function names of the IR section: values, blocks, symbols and metadata.
#pragma once

#include "domain/mir/module.h"

// Takes a name as IR spells it, such as %p, @lds or !5. Returns the name that it has now, which the
// caller frees, or NULL if it is no more.
typedef char *reference_resolver(void *context, const char *name);

// Those that are no more are dropped. False if one cannot be: a symbol that an instruction uses.
bool mir_resolve_references(struct mir_module *module, struct mir_function *function,
                            reference_resolver *resolve, void *context);
