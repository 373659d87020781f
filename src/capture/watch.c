#include "capture/watch.h"

#include "capture/clang_job.h"
#include "capture/comgr.h"
#include "capture/intercept.h"
#include "capture/record.h"
#include "process/program.h"
#include "protocol/capture.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool link_into(const char *folder, const char *name, const char *target, char **error) {
  FREED char *path = xformat("%s/%s", folder, name), *real = realpath(target, NULL);
  return (real && symlink(real, path) == 0) || FAIL_ERRNO(error, "cannot link to %s", target);
}

static void extend(struct list *variables, const char *name, const char *separator,
                   const char *more) {
  const char *value = getenv(name);
  list_adopt(variables, xformat("%s=%s%s%s", name, value ? value : "",
                                value && *value ? separator : "", more));
}

// `clang_edits` are for every clang. It must run each compile in a process of its own to be seen.
static bool prepare(const char *engine_folder, const char *clang_edits, struct watch *watch,
                    struct list *variables, char **error) {
  *watch = (struct watch){0};
  FREED char *made = folder_create_temporary(error),
             *library = xformat("%s/" CAPTURE_LIBRARY, engine_folder);
  if (!made || !(watch->folder = realpath(made, NULL)))
    return made && FAIL_ERRNO(error, "%s", made);
  // LD_PRELOAD has no way to spell a blank or a colon. The descriptor lasts as long as we do.
  FREED char *preload =
      strpbrk(watch->folder, " :")
          ? xformat("/proc/%d/fd/%d", getpid(), open(library, O_RDONLY | O_CLOEXEC))
          : xformat("%s/" CAPTURE_LIBRARY, watch->folder);
  list_adopt(variables, xformat(CAPTURE_VARIABLE "=%s", watch->folder));
  extend(variables, "LD_PRELOAD", " ", preload);
  extend(variables, "ASAN_OPTIONS", ":", "verify_asan_link_order=0");
  const char *edits = getenv("CCC_OVERRIDE_OPTIONS"); // a leading # keeps clang from printing them
  list_adopt(variables,
             xformat("CCC_OVERRIDE_OPTIONS=%s %s", edits && *edits ? edits : "#", clang_edits));
  comgr_add_variables(watch->folder, variables);
  return link_into(watch->folder, CAPTURE_LIBRARY, library, error) &&
         link_into(watch->folder, CAPTURE_DRIVER, "/proc/self/exe", error);
}

static bool check_runnable(const char *program, char **error) {
  FREED char *path = program_find(program);
  return path || FAIL(error, "cannot run %s: no such program", program);
}

static void gather(struct watch *watch) {
  const char *printed = watch->result.diagnostics.data;
  comgr_record_failures(watch->folder, printed ? printed : "");
  watch->records = records_list(watch->folder);
}

// clang's own reproducer would cost one more run of its preprocessor.
bool watch_for_first(char *const *command, const char *engine_folder, const struct cancel *cancel,
                     struct watch *watch, char **error) {
  FREED_BY(list_free) struct list variables = {0};
  if (!prepare(engine_folder, "^-fno-integrated-cc1 ^-fno-crash-diagnostics", watch, &variables,
               error))
    return false;
  extend(&variables, "HIPRTC_COMPILE_OPTIONS_APPEND", " ", keep_lines_flag);
  FREED char *mark = xformat("%s/" INTERCEPT_WANTS_FIRST, watch->folder);
  if (!check_runnable(*command, error) || !file_replace(mark, "", 0, error))
    return false;
  watch->result = program_run(&(struct program){
      .arguments = command, .variables = variables, .wants_output = true, .cancel = cancel});
  gather(watch);
  return true;
}

static int await_exit(pid_t process, const struct cancel *cancel) {
  const double poll_seconds = 0.01;
  int status = 0;
  while (waitpid(process, &status, WNOHANG) == 0) {
    if (cancel_wait(cancel, -1, clock_seconds() + poll_seconds) == WAIT_CANCELLED) {
      kill(process, SIGTERM);
      cancel = NULL;
    }
  }
  return status;
}

bool watch_for_all(char *const *command, const char *engine_folder, const struct cancel *cancel,
                   struct watch *watch, char **error) {
  FREED_BY(list_free) struct list variables = {0}, environment = {0};
  if (!prepare(engine_folder, "^-fno-integrated-cc1", watch, &variables, error))
    return false;
  for (char **variable = environ; *variable; variable++)
    list_add(&environment, *variable);
  FOR_ITEMS(variable, variables)
    environment_set(&environment, *variable);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t ignored; // by us, and so by the command if nothing were done
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGPIPE);
  sigaddset(&ignored, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t process;
  errno = posix_spawnp(&process, *command, NULL, &attributes, command, environment.items);
  bool ok = !errno || FAIL_ERRNO(error, "cannot run %s", *command);
  posix_spawnattr_destroy(&attributes);
  if (!ok)
    return false;
  int status = await_exit(process, cancel);
  watch->result.kind = WIFSIGNALED(status) ? PROCESS_SIGNALLED : PROCESS_EXITED;
  watch->result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  gather(watch);
  return true;
}

static char *gpus_built_for(const char *folder) {
  FREED char *path = xformat("%s/" INTERCEPT_GPUS, folder), *error = NULL;
  FREED_BY(text_free) struct text lines = {0};
  if (!file_read(path, SIZE_MAX, &lines, &error))
    return NULL;
  FREED_BY(list_free) struct list all = list_split(lines.data, "\n"), distinct = {0};
  FOR_ITEMS(gpu, all)
    list_adopt_once(&distinct, xstrdup(*gpu));
  list_sort(&distinct);
  return list_join(&distinct, ", ");
}

bool watch_read_failure(const struct watch *watch, size_t index, struct input *input,
                        char **error) {
  bool ok = record_read(watch->records.items[index], input, error);
  input->build.gpus = gpus_built_for(watch->folder);
  return ok;
}

void watch_free(struct watch *watch) {
  if (watch->folder)
    folder_remove(watch->folder);
  free(watch->folder);
  process_result_free(&watch->result);
  list_free(&watch->records);
}
