// Renames a function in IR or MIR that an editor has printed.
#pragma once

// Returns the module with the function `old` renamed to `name`. Neither name may need quotes.
char *rename_function(const char *module, const char *old, const char *name);
