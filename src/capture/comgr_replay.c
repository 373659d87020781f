#include "capture/comgr_replay.h"

#include "capture/fields.h"
#include "protocol/capture.h"
#include "protocol/comgr_api.h"
#include "support/file.h"
#include "support/list.h"

#include <dlfcn.h>
#include <stdio.h>

bool comgr_action_has_succeeded(const struct text *action) {
  struct capture_field field;
  for (size_t offset = 0; fields_next(action, &offset, &field);)
    if (field.tag == COMGR_SUCCEEDED)
      return true;
  return false;
}

struct replay {
  void *library;
  int kind, language;
  struct comgr_handle info, inputs;
  struct list options;
  char *input_name;
};

// Calls a function of comgr, unless this release lacks it.
#define CALL(replay, type, name, ...)                             \
  do {                                                            \
    type *function = dlsym((replay)->library, "amd_comgr_" name); \
    if (function)                                                 \
      function(__VA_ARGS__);                                      \
  } while (0)

typedef int set_number(struct comgr_handle object, int number);
typedef int create_data(int kind, struct comgr_handle *data);
typedef int set_data(struct comgr_handle data, size_t size, const char *bytes);
typedef int add_data(struct comgr_handle set, struct comgr_handle data);
typedef int set_options(struct comgr_handle info, char **options, size_t count);

static void add_input(struct replay *replay, const struct capture_field *field, const char *bytes) {
  struct comgr_handle data = {0};
  CALL(replay, create_data, "create_data", (int)field->number, &data);
  CALL(replay, set_data, "set_data", data, field->length, bytes);
  CALL(replay, comgr_set_string, "set_data_name", data, replay->input_name);
  CALL(replay, add_data, "data_set_add", replay->inputs, data);
}

// Repeats the call by which the user's program has set this field. The action's kind, the options
// and an input's name are kept for a later call.
static void apply_field(struct replay *replay, const struct capture_field *field,
                        const char *bytes) {
  FREED char *string = xstrndup(bytes, field->length);
  switch (field->tag) {
  case COMGR_ACTION_KIND:
    replay->kind = (int)field->number;
    break;
  case COMGR_LANGUAGE:
    replay->language = (int)field->number;
    CALL(replay, set_number, "action_info_set_language", replay->info, replay->language);
    break;
  case COMGR_DEVICE_LIBRARIES:
    CALL(replay, comgr_set_flag, "action_info_set_device_lib_linking", replay->info, field->number);
    break;
  case COMGR_ISA_NAME:
    CALL(replay, comgr_set_string, "action_info_set_isa_name", replay->info, string);
    break;
  case COMGR_WORKING_FOLDER:
    CALL(replay, comgr_set_string, "action_info_set_working_directory_path", replay->info, string);
    break;
  case COMGR_OPTION:
    list_add(&replay->options, string);
    break;
  case COMGR_INPUT_NAME:
    replace_string(&replay->input_name, xstrdup(string));
    break;
  case COMGR_INPUT:
    add_input(replay, field, bytes);
    break;
  default:
    break;
  }
}

int comgr_replay(void) {
  FREED_BY(text_free) struct text action = {0};
  FREED char *error = NULL;
  struct capture_field field;
  size_t offset = 0;
  const char *bytes = file_read("/dev/stdin", SIZE_MAX, &action, &error)
                          ? fields_next(&action, &offset, &field)
                          : NULL;
  // The first field names the comgr library that the user's program had loaded.
  FREED char *path = bytes && field.tag == COMGR_LIBRARY ? xstrndup(bytes, field.length) : NULL;
  struct replay replay = {.library = path ? dlopen(path, RTLD_NOW) : NULL};
  if (!replay.library) {
    fprintf(stderr, "cannot load comgr: %s\n", path ? dlerror() : "the action names no library");
    return 1;
  }
  struct comgr_handle results = {0};
  CALL(&replay, comgr_create, "create_action_info", &replay.info);
  CALL(&replay, comgr_create, "create_data_set", &replay.inputs);
  CALL(&replay, comgr_create, "create_data_set", &results);
  while ((bytes = fields_next(&action, &offset, &field)))
    apply_field(&replay, &field, bytes);
  // An action with a language compiles source. The added flag keeps the source lines in its module,
  // for the report.
  if (replay.language)
    list_add(&replay.options, CAPTURE_KEEP_LINES_FLAG);
  CALL(&replay, set_options, "action_info_set_option_list", replay.info, replay.options.items,
       replay.options.count);
  CALL(&replay, comgr_do_action, "do_action", replay.kind, replay.info, replay.inputs, results);
  list_free(&replay.options);
  free(replay.input_name);
  return 0;
}
