#include "preload/capture/comgr_action.h"

#include "preload/capture/back_end_hooks.h"
#include "preload/capture/driver_socket.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

// This table records the settings of each action. A handle is an aligned address, so a slot holds
// the handle together with the bits of its settings. If two live actions meet in one slot, then one
// of them seems to have nothing set, which is safe.
enum { SLOTS = 1021 };
static _Atomic uint64_t slots[SLOTS];

static unsigned settings_of(struct comgr_handle info) {
  uint64_t slot = slots[info.value % SLOTS];
  return (slot & ~(uint64_t)ALL_SETTINGS) == info.value ? slot & ALL_SETTINGS : 0;
}

void comgr_action_note(struct comgr_handle info, enum comgr_setting settings, bool are_set) {
  unsigned all = are_set ? settings_of(info) | settings : settings_of(info) & ~settings;
  slots[info.value % SLOTS] = info.value | all;
}

struct sender {
  void *library;
  struct driver_event event;
};

// Sends, as one field, the bytes that the named function of comgr returns for the object.
static void send_property(const struct sender *sender, enum comgr_tag tag, int number,
                          const char *getter_name, struct comgr_handle object) {
  comgr_get_bytes *get = dlsym(sender->library, getter_name);
  size_t size = 0;
  char *bytes = get && get(object, &size, NULL) == 0 ? malloc(size + 1) : NULL;
  if (bytes && get(object, &size, bytes) == 0)
    driver_send_field(&sender->event, tag, number, bytes, size);
  free(bytes);
}

static void send_options(const struct sender *sender, struct comgr_handle info) {
  int (*get_count)(struct comgr_handle, size_t *) =
      dlsym(sender->library, "amd_comgr_action_info_get_option_list_count");
  int (*get_item)(struct comgr_handle, size_t, size_t *, char *) =
      dlsym(sender->library, "amd_comgr_action_info_get_option_list_item");
  size_t count = 0;
  if (!get_count || !get_item || get_count(info, &count) != 0)
    return;
  for (size_t i = 0, size; i < count; i++) {
    char *option = get_item(info, i, &size, NULL) == 0 ? malloc(size + 1) : NULL;
    if (option && get_item(info, i, &size, option) == 0)
      driver_send_field(&sender->event, COMGR_OPTION, 0, option, size);
    free(option);
  }
}

static size_t count_inputs(const struct sender *sender, struct comgr_handle inputs, int kind) {
  int (*get_count)(struct comgr_handle, int, size_t *) =
      dlsym(sender->library, "amd_comgr_action_data_count");
  size_t count = 0;
  return get_count && get_count(inputs, kind, &count) == 0 ? count : 0;
}

static void send_inputs(const struct sender *sender, struct comgr_handle inputs, int kind) {
  int (*get_data)(struct comgr_handle, int, size_t, struct comgr_handle *) =
      dlsym(sender->library, "amd_comgr_action_data_get_data");
  int (*release)(struct comgr_handle) = dlsym(sender->library, "amd_comgr_release_data");
  struct comgr_handle data;
  for (size_t i = 0, count = count_inputs(sender, inputs, kind);
       i < count && get_data && release && get_data(inputs, kind, i, &data) == 0; i++) {
    // Bitcode need not have a name, and comgr crashes if it is asked for a name that was never set.
    if (kind == COMGR_DATA_BITCODE)
      driver_send_field(&sender->event, COMGR_INPUT_NAME, 0, "input.bc", strlen("input.bc"));
    else
      send_property(sender, COMGR_INPUT_NAME, 0, "amd_comgr_get_data_name", data);
    send_property(sender, COMGR_INPUT, kind, "amd_comgr_get_data", data);
    release(data);
  }
}

// Sends all that the driver needs to repeat the action. A string is asked for only if the program
// has set it, because comgr would crash otherwise.
static void send_action(const struct sender *sender, int kind, struct comgr_handle info,
                        struct comgr_handle inputs) {
  static const int input_kinds[] = {COMGR_DATA_SOURCE, COMGR_DATA_INCLUDE,
                                    COMGR_DATA_PRECOMPILED_HEADER, COMGR_DATA_BITCODE};
  int (*get_language)(struct comgr_handle, int *) =
      dlsym(sender->library, "amd_comgr_action_info_get_language");
  int language = 0;
  driver_send_field(&sender->event, COMGR_ACTION_KIND, kind, NULL, 0);
  if (get_language && get_language(info, &language) == 0)
    driver_send_field(&sender->event, COMGR_LANGUAGE, language, NULL, 0);
  driver_send_field(&sender->event, COMGR_DEVICE_LIBRARIES,
                    (settings_of(info) & SETTING_DEVICE_LIBRARIES) != 0, NULL, 0);
  if (settings_of(info) & SETTING_ISA_NAME)
    send_property(sender, COMGR_ISA_NAME, 0, "amd_comgr_action_info_get_isa_name", info);
  if (settings_of(info) & SETTING_WORKING_FOLDER)
    send_property(sender, COMGR_WORKING_FOLDER, 0,
                  "amd_comgr_action_info_get_working_directory_path", info);
  send_options(sender, info);
  for (size_t i = 0; i < sizeof input_kinds / sizeof *input_kinds; i++)
    send_inputs(sender, inputs, input_kinds[i]);
}

int comgr_action_run(comgr_do_action *real, int kind, struct comgr_handle info,
                     struct comgr_handle inputs, struct comgr_handle results) {
  struct sender sender = {0};
  // The action must be read through the same copy of comgr that `real` belongs to.
  Dl_info owner;
  if (driver_is_known() && dladdr(real, &owner))
    sender.library = dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (!sender.library)
    return real(kind, info, inputs, results);
  // An action with neither source nor bitcode has no module that the driver could take.
  if (count_inputs(&sender, inputs, COMGR_DATA_SOURCE) ||
      count_inputs(&sender, inputs, COMGR_DATA_BITCODE))
    sender.event = driver_begin_event(CAPTURE_COMGR_ACTION, 0);
  if (sender.event.count) {
    driver_send_field(&sender.event, COMGR_LIBRARY, 0, owner.dli_fname, strlen(owner.dli_fname));
    send_action(&sender, kind, info, inputs);
  }
  dlclose(sender.library);
  // A replay of the action has its flags and source lines, which the back end's entrance lacks.
  back_end_set_ignored(sender.event.count);
  int status = real(kind, info, inputs, results);
  back_end_set_ignored(false);
  // The driver replays the action unless this field arrives, which also covers a crash in the call
  // above.
  if (status == 0)
    driver_send_field(&sender.event, COMGR_SUCCEEDED, 0, NULL, 0);
  driver_end_event(&sender.event);
  return status;
}
