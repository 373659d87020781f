// Removing functions, variables and aliases, and finding out what one needs.
#pragma once

#include "engine/edit/edit_context.h"

// Calls to them go too; other uses in code become holes. Aliases of them go with them.
void symbols_remove(struct edit *edit, const struct values *symbols);
void symbols_remove_bodies(struct edit *edit, const struct values *functions);

void symbols_remove_initializers(struct edit *edit, const struct values *variables);
// Puts a variable with this initializer, of any type, in the place of the old one.
void symbols_shrink_variable(struct edit *edit, LLVMValueRef variable, LLVMValueRef initializer);
// Removes all but the function and what it refers to. Unless `deep`, those become declarations.
void symbols_keep_only(struct edit *edit, LLVMValueRef function, bool deep);
