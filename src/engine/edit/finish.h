// The end of an edit: it repairs control flow, and turns the holes into arguments.
#pragma once

#include "engine/edit/edit_context.h"

// The edit may go on afterwards, and be finished again.
void edit_finish(struct edit *edit);
