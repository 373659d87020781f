#include "capture/comgr.h"

#include "capture/comgr_replay.h"
#include "diagnostics/shown_failure.h"
#include "input/cc1_command.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "support/file.h"
#include "syntax/shell_words.h"

#include <dirent.h>
#include <string.h>

// Returns the rest of the line after `name`. In this function and those that call it, `action` is
// the verbose log that comgr has printed for the action.
static char *field_of(const char *action, const char *name) {
  const char *found = strstr(action, name), *value = found ? found + strlen(name) : "";
  return xstrndup(value, strcspn(value, "\n"));
}

// Reads the unoptimized module from an action's folder. That module is the output of the front end,
// or else the input of the action.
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

// Returns llc's flags for the action's ISA name. A name such as "amdgcn-amd-amdhsa--gfx90a:xnack-"
// holds a triple, a GPU, and features with their signs last.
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

// Gives the input a command that optimizes and compiles the module as the action did.
static void add_commands(const char *action, struct input *input) {
  FREED_BY(list_free) struct list flags = target_flags_of(action), options = {0};
  FREED char *line =
      field_of(action, strstr(action, "Compilation Args: ") ? "Compilation Args: " : "Options: ");
  shell_words_read(line, &options);
  // Without an -O option, clang optimizes OpenCL and no other language.
  char level = strstr(action, "LANGUAGE_OPENCL") ? '2' : '0';
  for (size_t i = 0; i < options.count; i++) {
    const char *option = options.items[i];
    if (cc1_llc_level(option))
      level = cc1_llc_level(option);
    else if (strcmp(option, "-mllvm") == 0 && i + 1 < options.count)
      list_add(&flags, options.items[++i]);
  }
  FREED char *opt = shell_line("opt", &flags), *llc = shell_line("llc", &flags);
  FREED char *both =
      xformat("%s '-passes=default<O%c>' | %s -O%c -filetype=obj", opt, level, llc, level);
  commands_add_line(both, input);
  // Drop llc as a command of its own. Without opt before it, llc could meet another bug in code
  // that the optimizer removes.
  while (input->commands.count > 1)
    command_free(&input->commands.items[--input->commands.count]);
}

// Whether the action runs LLVM's back end. The name of a link may also mention relocatables, but a
// link does not count.
static bool makes_machine_code(const char *action) {
  FREED char *kind = field_of(action, "ActionKind: ");
  return !starts_with(kind, "AMD_COMGR_ACTION_LINK") &&
         (strstr(kind, "RELOCATABLE") || strstr(kind, "ASSEMBLY") ||
          strstr(kind, "SOURCE_TO_EXECUTABLE"));
}

// comgr makes a folder for each action in TMPDIR, which is the scratch folder.
static void read_kept_module(const char *scratch, struct text *module) {
  DIR *listing = opendir(scratch);
  for (const struct dirent *entry; listing && !module->length && (entry = readdir(listing));) {
    FREED char *folder = xformat("%s/%s", scratch, entry->d_name);
    if (starts_with(entry->d_name, "comgr-"))
      read_module(folder, module);
  }
  if (listing)
    closedir(listing);
}

// Runs the action again in a new process of amdgpu-reduce; see comgr_replay.h. The variables make
// comgr bypass its cache, keep its temporary files in `scratch`, and log the action on standard
// error.
static struct process_result replay(const struct watched_process *process,
                                    const struct text *action, const struct rerun_context *context,
                                    const char *scratch) {
  FREED_BY(list_free)
  struct list variables = list_split("AMD_COMGR_SAVE_TEMPS=1 AMD_COMGR_CACHE=0 "
                                     "AMD_COMGR_EMIT_VERBOSE_LOGS=1 AMD_COMGR_REDIRECT_LOGS=stderr "
                                     "AMD_COMGR_TIME_STATISTICS=0",
                                     " ");
  list_adopt(&variables, xformat("TMPDIR=%s", scratch));
  FREED char *driver = realpath("/proc/self/exe", NULL);
  return watched_process_rerun(
      process, context,
      &(struct rerun){.program = driver ? driver : "/proc/self/exe",
                      .arguments = (char *[]){"amdgpu-reduce", COMGR_REPLAY_FLAG, NULL},
                      .input = action,
                      .variables = variables,
                      .scratch = scratch});
}

void comgr_extract(const struct watched_process *process, const struct text *action,
                   const struct rerun_context *context, struct input *input) {
  FREED char *error = NULL, *scratch = folder_create_temporary(&error);
  if (!scratch)
    return;
  FREED_BY(process_result_free)
  struct process_result result = replay(process, action, context, scratch);
  const char *log = result.diagnostics.data;
  // The replay exits with 0 whatever comgr returns, so only the log tells whether the action has
  // succeeded.
  bool has_failed = (result.kind == PROCESS_EXITED || result.kind == PROCESS_SIGNALLED) &&
                    !strstr(log, "ReturnStatus: AMD_COMGR_STATUS_SUCCESS");
  // An action that makes only bitcode can still crash in the optimizer.
  if (has_failed && (makes_machine_code(log) || shown_has_crash(log)))
    read_kept_module(scratch, &input->module);
  folder_remove(scratch);
  if (!input->module.length)
    return;
  input->build.shown = xstrdup(log);
  input->build.toolchain = xstrdup("comgr");
  add_commands(log, input);
}
