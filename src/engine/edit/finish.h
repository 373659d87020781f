// The last step of an edit, which repairs control flow, deletes the declarations that the edit left
// unused, and turns the holes into arguments.
#pragma once

#include "engine/edit/edit_context.h"

// Completes all pending changes. The caller may go on editing afterwards, and call this again.
void edit_finish(struct edit *edit);
