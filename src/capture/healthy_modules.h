// Takes every module that a command gives to LLVM's AMDGPU back end, whether it fails there or not.
#pragma once

#include "capture/delivery.h"
#include "capture/listener.h"

// Delivers the module of a process that has just started a job for a GPU, or that enters the back
// end. The process must still be waiting. Other events are ignored.
void healthy_module_take(struct delivery *delivery, const struct capture_message *message);
