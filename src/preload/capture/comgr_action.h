// Runs an action of comgr, ROCm's library for compiling at run time, on behalf of the watched
// program. A copy of the action goes to the driver first. If the action fails or kills the program,
// the driver runs the copy to get at the module. The program's own action runs with no option or
// variable changed.
#pragma once

#include "protocol/comgr_api.h"

int comgr_action_run(comgr_do_action *real, int kind, struct comgr_handle info,
                     struct comgr_handle inputs, struct comgr_handle results);
// comgr cannot be asked whether it links the device libraries, and it crashes if it is asked for a
// string that was never set. So the program's calls that set these are noted.
enum comgr_setting {
  SETTING_ISA_NAME = 1 << 0,
  SETTING_WORKING_FOLDER = 1 << 1,
  SETTING_DEVICE_LIBRARIES = 1 << 2,
  ALL_SETTINGS = (1 << 3) - 1,
};
void comgr_action_note(struct comgr_handle info, enum comgr_setting settings, bool are_set);
