// Removes symbols (functions, global variables, aliases and ifuncs), or only their bodies and
// initializers.
#pragma once

#include "engine/edit/edit_context.h"

// Removes the symbols, their aliases and the calls to them. Other uses in code become holes.
void symbols_remove(struct edit *edit, const struct values *symbols);
// Turns the functions into declarations, and removes their aliases.
void symbols_remove_bodies(struct edit *edit, const struct values *functions);

// Turns the variables into declarations, and removes their aliases.
void symbols_remove_initializers(struct edit *edit, const struct values *variables);
// Replaces the variable with a new one that has this initializer, which may be of any type.
void symbols_shrink_variable(struct edit *edit, LLVMValueRef variable, LLVMValueRef initializer);
// Removes all symbols except the function and those that it refers to, directly or indirectly.
// Unless `deep` is set, the other functions that stay become declarations.
void symbols_keep_only(struct edit *edit, LLVMValueRef function, bool deep);
