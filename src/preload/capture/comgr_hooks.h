// Intercepts a few functions of comgr, so that the driver learns what a program compiles at run
// time. A program is either linked to comgr, or asks dlsym() for those functions, as hiprtc does.
#pragma once

#include "preload/capture/wrapped_function.h"

extern struct wrapped_function comgr_functions[];
