// Makes a function valid again after its edges have changed: phis, dominance and reachability.
#pragma once

#include "engine/edit/edit_context.h"

void control_flow_repair(struct edit *edit, LLVMValueRef function);
