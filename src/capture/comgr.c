#include "capture/comgr.h"

#include "capture/record.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/load.h"
#include "protocol/capture.h"
#include "support/file.h"
#include "syntax/shell_words.h"

#include <dirent.h>
#include <string.h>

static const char action_lead[] = "amd_comgr_do_action:";

void comgr_add_variables(const char *folder, struct list *variables) {
  list_add_split(variables,
                 "AMD_COMGR_SAVE_TEMPS=1 AMD_COMGR_CACHE=0 AMD_COMGR_EMIT_VERBOSE_LOGS=1", " ");
  list_adopt(variables, xformat("AMD_COMGR_REDIRECT_LOGS=%s/comgr.log", folder));
}

static struct text read_if_there(const char *folder, const char *name) {
  struct text content = {0};
  FREED char *path = xformat("%s/%s", folder, name), *error = NULL;
  file_read(path, SIZE_MAX, &content, &error);
  text_add(&content, "");
  return content;
}

static char *field_of(const char *action, const char *name) {
  const char *found = strstr(action, name), *value = found ? found + strlen(name) : "";
  return xstrndup(value, strcspn(value, "\n"));
}

// The unoptimized module: what the front end has made, or what the action was given.
static bool read_module(const char *folder, struct text *module) {
  static const char *const places[] = {"output", "input"};
  for (size_t i = 0; i < COUNT_OF(places) && !module->length; i++) {
    FREED char *place = xformat("%s/%s", folder, places[i]), *error = NULL;
    DIR *listing = opendir(place);
    for (const struct dirent *entry;
         listing && !module->length && !error && (entry = readdir(listing));) {
      FREED char *path = xformat("%s/%s", place, entry->d_name);
      if (ends_with(path, ".bc"))
        gunzip_file(path, NULL, module, &error);
    }
    if (listing)
      closedir(listing);
  }
  return module->length;
}

// "amdgcn-amd-amdhsa--gfx90a:xnack-" is a triple, a GPU and features with their signs last.
static struct list target_flags_of(const char *action) {
  FREED char *isa = field_of(action, "IsaName: ");
  char *gpu = strstr(isa, "--");
  FREED_BY(list_free) struct list parts = list_split(gpu ? gpu + 2 : "", ":");
  struct list flags = {0};
  if (parts.count) {
    list_adopt(&flags, xformat("-mtriple=%.*s", (int)(gpu - isa), isa));
    list_adopt(&flags, xformat("-mcpu=%s", parts.items[0]));
  }
  for (size_t i = 1; i < parts.count; i++) {
    int length = (int)strlen(parts.items[i]) - 1;
    list_adopt(&flags, xformat("-mattr=%c%.*s", parts.items[i][length], length, parts.items[i]));
  }
  return flags;
}

static void add_commands(const char *action, struct input *input) {
  FREED_BY(list_free) struct list flags = target_flags_of(action), options = {0};
  FREED char *line =
      field_of(action, strstr(action, "Compilation Args: ") ? "Compilation Args: " : "Options: ");
  shell_words_read(line, &options);
  char level = strstr(action, "LANGUAGE_OPENCL") ? '2' : '0';
  for (size_t i = 0; i < options.count; i++) {
    const char *option = options.items[i];
    if (starts_with(option, "-O") && strlen(option) == strlen("-O2"))
      level = (char)(strchr("0123", option[2]) ? option[2] : '2');
    else if (strcmp(option, "-mllvm") == 0 && i + 1 < options.count)
      list_add(&flags, options.items[++i]);
  }
  FREED char *opt = shell_line("opt", &flags), *llc = shell_line("llc", &flags);
  FREED char *both =
      xformat("%s '-passes=default<O%c>' | %s -O%c -filetype=obj", opt, level, llc, level);
  commands_add_line(both, input);
  while (input->commands.count > 1) // llc could meet another bug in code that the optimizer removes
    command_free(&input->commands.items[--input->commands.count]);
}

static void record_action(const char *folder, const char *action, const struct list *temporaries,
                          const char *printed) {
  const char *own = temporaries->items[temporaries->count - 1];
  FOR_ITEMS(temporary, *temporaries)
    own = strstr(action, *temporary) ? *temporary : own;
  FREED_BY(input_free) struct input input = {0};
  FREED char *error = NULL, *kind = field_of(action, "ActionKind: ");
  if ((!strstr(kind, "RELOCATABLE") && !strstr(kind, "ASSEMBLY") &&
       !strstr(kind, "SOURCE_TO_EXECUTABLE")) ||
      starts_with(kind, "AMD_COMGR_ACTION_LINK") || !read_module(own, &input.module))
    return;
  input.build.shown = xstrdup(strstr(action, "ReturnStatus: ") ? action : printed);
  input.build.toolchain = xstrdup("comgr");
  add_commands(action, &input);
  record_write(folder, &input, &error);
}

void comgr_record_failures(const char *folder, const char *printed) {
  FREED_BY(text_free)
  struct text log = read_if_there(folder, "comgr.log"),
              listed = read_if_there(folder, CAPTURE_COMGR_FOLDERS);
  FREED_BY(list_free) struct list temporaries = list_split(listed.data, "\n");
  for (const char *at = strstr(log.data, action_lead), *next; at && temporaries.count; at = next) {
    next = strstr(at + 1, action_lead);
    FREED char *action = xstrndup(at, next ? (size_t)(next - at) : strlen(at));
    if (!strstr(action, "ReturnStatus: AMD_COMGR_STATUS_SUCCESS"))
      record_action(folder, action, &temporaries, printed);
  }
  for (size_t i = 0; !getenv("AMD_COMGR_SAVE_TEMPS") && i < temporaries.count; i++)
    folder_remove(temporaries.items[i]);
}
