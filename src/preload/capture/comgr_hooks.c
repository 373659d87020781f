#include "preload/capture/comgr_hooks.h"

#include "preload/capture/comgr_action.h"
#include "preload/capture/driver_socket.h"
#include "preload/capture/real_functions.h"

enum hook { CREATE_INFO, SET_ISA_NAME, SET_FOLDER, LINK_DEVICE_LIBRARIES, DO_ACTION };

// A new action may have the handle of one that was destroyed.
static int create_info(comgr_create *real, struct comgr_handle *info) {
  int status = real(info);
  if (status == 0)
    comgr_action_note(*info, ALL_SETTINGS, false);
  return status;
}

static int set_string(comgr_set_string *real, enum comgr_setting setting, struct comgr_handle info,
                      const char *string) {
  int status = real(info, string);
  comgr_action_note(info, setting, status == 0 && string && *string);
  return status;
}

static int link_device_libraries(comgr_set_flag *real, struct comgr_handle info, bool are_linked) {
  comgr_action_note(info, SETTING_DEVICE_LIBRARIES, are_linked);
  return real(info, are_linked);
}

INTERPOSED int amd_comgr_create_action_info(struct comgr_handle *info) {
  return create_info(real_function(__func__, __builtin_return_address(0)), info);
}

INTERPOSED int amd_comgr_action_info_set_isa_name(struct comgr_handle info, const char *name) {
  return set_string(real_function(__func__, __builtin_return_address(0)), SETTING_ISA_NAME, info,
                    name);
}

INTERPOSED int amd_comgr_action_info_set_working_directory_path(struct comgr_handle info,
                                                                const char *path) {
  return set_string(real_function(__func__, __builtin_return_address(0)), SETTING_WORKING_FOLDER,
                    info, path);
}

INTERPOSED int amd_comgr_action_info_set_device_lib_linking(struct comgr_handle info,
                                                            bool are_linked) {
  return link_device_libraries(real_function(__func__, __builtin_return_address(0)), info,
                               are_linked);
}

INTERPOSED int amd_comgr_do_action(int kind, struct comgr_handle info, struct comgr_handle inputs,
                                   struct comgr_handle results) {
  return comgr_action_run(real_function(__func__, __builtin_return_address(0)), kind, info, inputs,
                          results);
}

// The program gets the wrappers below if it asks dlsym() for the functions of comgr.

static int create_info_looked_up(struct comgr_handle *info) {
  return create_info(comgr_functions[CREATE_INFO].real, info);
}

static int set_isa_name_looked_up(struct comgr_handle info, const char *name) {
  return set_string(comgr_functions[SET_ISA_NAME].real, SETTING_ISA_NAME, info, name);
}

static int set_folder_looked_up(struct comgr_handle info, const char *path) {
  return set_string(comgr_functions[SET_FOLDER].real, SETTING_WORKING_FOLDER, info, path);
}

static int link_device_libraries_looked_up(struct comgr_handle info, bool are_linked) {
  return link_device_libraries(comgr_functions[LINK_DEVICE_LIBRARIES].real, info, are_linked);
}

static int do_action_looked_up(int kind, struct comgr_handle info, struct comgr_handle inputs,
                               struct comgr_handle results) {
  return comgr_action_run(comgr_functions[DO_ACTION].real, kind, info, inputs, results);
}

struct wrapped_function comgr_functions[] = {
    [CREATE_INFO] = {"amd_comgr_create_action_info", .wrapper = create_info_looked_up},
    [SET_ISA_NAME] = {"amd_comgr_action_info_set_isa_name", .wrapper = set_isa_name_looked_up},
    [SET_FOLDER] = {"amd_comgr_action_info_set_working_directory_path",
                    .wrapper = set_folder_looked_up},
    [LINK_DEVICE_LIBRARIES] = {"amd_comgr_action_info_set_device_lib_linking",
                               .wrapper = link_device_libraries_looked_up},
    [DO_ACTION] = {"amd_comgr_do_action", .wrapper = do_action_looked_up},
    {.name = NULL}};
