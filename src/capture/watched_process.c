#include "capture/watched_process.h"

#include "process/program.h"
#include "protocol/capture.h"
#include "support/file.h"
#include "syntax/tokens.h"

#include <sys/stat.h>

static struct text read_entry(pid_t id, const char *name) {
  FREED char *path = xformat("/proc/%d/%s", id, name), *error = NULL;
  struct text content = {0};
  file_read(path, SIZE_MAX, &content, &error);
  text_add(&content, "");
  return content;
}

// Reads a file of /proc/PID that holds strings which each end with a NUL.
static struct list read_strings(pid_t id, const char *name) {
  FREED_BY(text_free) struct text content = read_entry(id, name);
  struct list strings = {0};
  for (size_t at = 0; at < content.length; at += strlen(content.data + at) + 1)
    list_add(&strings, content.data + at);
  return strings;
}

static char *read_link(pid_t id, const char *name) {
  FREED char *path = xformat("/proc/%d/%s", id, name);
  return realpath(path, NULL);
}

bool watched_process_read(pid_t id, struct watched_process *process) {
  *process = (struct watched_process){id, read_link(id, "exe"), read_link(id, "cwd"),
                                      read_strings(id, "cmdline"), read_strings(id, "environ")};
  if (process->arguments.count > 1 && strcmp(basename(*process->arguments.items), "llvm") == 0)
    list_remove(&process->arguments, 0);
  return process->program && process->folder && process->arguments.count;
}

const char *watched_process_tool(const struct watched_process *process) {
  const char *name = basename(process->program);
  return strcmp(name, "llvm") == 0 ? basename(*process->arguments.items) : name;
}

char *watched_process_find_library(const struct watched_process *process, const char *part) {
  FREED_BY(text_free) struct text maps = read_entry(process->id, "maps");
  FOR_LINES(line, maps.data) {
    FREED char *entry = xstrndup(line, strcspn(line, "\n"));
    if (strstr(entry, part) && strchr(entry, '/'))
      return xstrdup(strchr(entry, '/'));
  }
  return NULL;
}

bool watched_process_is_silenced(const struct watched_process *process) {
  FREED char *errors = watched_process_path(process, "/dev/fd/2");
  return !file_same(errors, "/dev/stderr") &&
         (file_same(errors, "/dev/null") || !file_is_special(errors));
}

// In /proc/PID/stat, the state follows the program's name, which stands in brackets and may itself
// hold a bracket.
bool watched_process_has_ended(pid_t id) {
  FREED_BY(text_free) struct text status = read_entry(id, "stat");
  const char *bracket = strrchr(status.data, ')');
  return !bracket || starts_with(bracket, ") Z") || starts_with(bracket, ") X");
}

bool watched_process_is_watched(pid_t id) {
  static const char variable[] = CAPTURE_VARIABLE "=";
  FREED_BY(text_free) struct text environment = read_entry(id, "environ");
  return memmem(environment.data, environment.length, variable, strlen(variable));
}

// A path such as /dev/stdin names a descriptor of the watched process, which we reach through
// /proc.
char *watched_process_path(const struct watched_process *process, const char *path) {
  const char *descriptor = strcmp(path, "/dev/stdin") == 0 ? "0"
                           : starts_with(path, "/dev/fd/") ? after_prefix(path, "/dev/fd/")
                                                           : after_prefix(path, "/proc/self/fd/");
  return descriptor     ? xformat("/proc/%d/fd/%s", process->id, descriptor)
         : *path == '/' ? xstrdup(path)
                        : xformat("%s/%s", process->folder, path);
}

bool watched_process_reads_file(const struct watched_process *process) {
  FREED char *path = watched_process_path(process, "/dev/stdin");
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

struct process_result watched_process_rerun(const struct watched_process *process,
                                            const struct rerun_context *context,
                                            const struct rerun *rerun) {
  // The second run must not report to the driver again, nor overwrite the archive that
  // LLD_REPRODUCE names. LD_PRELOAD is set anew below, with the confining library first.
  static const char *const dropped[] = {CAPTURE_VARIABLE "=", "LLD_REPRODUCE=", "LD_PRELOAD="};
  FREED_BY(list_free) struct list environment = {0}, variables = {0};
  const char *preloads = "";
  FOR_ITEMS(variable, process->environment) {
    if (starts_with(*variable, "LD_PRELOAD="))
      preloads = after_prefix(*variable, "LD_PRELOAD=");
    if (!STARTS_WITH_ANY(*variable, dropped))
      list_add(&environment, *variable);
  }
  list_add_all(&variables, &rerun->variables);
  list_adopt(&variables, xformat("LD_PRELOAD=%s %s", context->confine_library, preloads));
  list_adopt(&variables, xformat(CONFINE_VARIABLE "=%s", rerun->scratch ? rerun->scratch : ""));
  return program_run(&(struct program){.path = rerun->program ? rerun->program : process->program,
                                       .arguments = rerun->arguments,
                                       .input = rerun->input,
                                       .folder = process->folder,
                                       .environment = &environment,
                                       .variables = variables,
                                       .wants_output = true,
                                       .timeout_seconds = context->timeout_seconds,
                                       .cancel = context->cancel});
}

void watched_process_free(struct watched_process *process) {
  free(process->program);
  free(process->folder);
  list_free(&process->arguments);
  list_free(&process->environment);
  *process = (struct watched_process){0};
}
