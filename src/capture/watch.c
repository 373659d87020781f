#include "capture/watch.h"

#include "capture/output_watch.h"
#include "capture/sightings.h"
#include "capture/silent_failures.h"
#include "process/foreground.h"
#include "process/program.h"
#include "process/ticker.h"
#include "support/clock.h"
#include "support/error.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *outer_drivers; // The value that CAPTURE_VARIABLE had at the start, or NULL.

// The string belongs to the environment that the process began with, and so outlives unsetenv().
void watch_leave_outer_runs(void) {
  outer_drivers = getenv(CAPTURE_VARIABLE);
  unsetenv(CAPTURE_VARIABLE);
}

// LD_PRELOAD has no way to spell a blank or a colon, so a library with such a path gets a link. The
// link stays, because a process that outlives the command must still be able to load the library.
static char *link_for_preloading(const char *library, char **error) {
  FREED char *folder = xformat("/tmp/amdgpu-reduce-libraries-%u", geteuid()),
             *link = xformat("%s/%016" PRIx64 ".so", folder, hash_string(library));
  struct stat status;
  bool ok = ((mkdir(folder, 0755) == 0 || errno == EEXIST) && lstat(folder, &status) == 0) ||
            FAIL_ERRNO(error, "cannot create the folder %s", folder);
  ok = ok && ((S_ISDIR(status.st_mode) && status.st_uid == geteuid()) ||
              FAIL(error, "%s belongs to another user; have it removed", folder));
  ok = ok && (symlink(library, link) == 0 || errno == EEXIST ||
              FAIL_ERRNO(error, "cannot link to %s", library));
  return ok ? xstrdup(link) : NULL;
}

static char *find_library(const char *engine_folder, const char *name, char **error) {
  FREED char *path = xformat("%s/%s", engine_folder, name), *real = realpath(path, NULL);
  if (!real) {
    *error = error_with_errno("cannot find %s", path);
    return NULL;
  }
  return strpbrk(real, " :") ? link_for_preloading(real, error) : xstrdup(real);
}

static void extend_variable(struct list *environment, const char *name, const char *separator,
                            const char *more) {
  const char *value = getenv(name);
  FREED char *variable =
      xformat("%s=%s%s%s", name, value ? value : "", value && *value ? separator : "", more);
  environment_set(environment, variable);
}

// A program that is built with AddressSanitizer refuses to start behind a preloaded library, unless
// it is told not to check.
static struct list command_environment(const struct watch_request *request, const char *library,
                                       const char *socket_name) {
  struct list environment = {0};
  for (char **variable = environ; *variable; variable++)
    list_add(&environment, *variable);
  FREED char *socket_variable =
      xformat(CAPTURE_VARIABLE "=%s%s%s", socket_name, outer_drivers ? " " : "",
              outer_drivers ? outer_drivers : "");
  environment_set(&environment, socket_variable);
  if (request->keeps_lines)
    environment_set(&environment, CAPTURE_LINES_VARIABLE "=1");
  extend_variable(&environment, "LD_PRELOAD", " ", library);
  extend_variable(&environment, "ASAN_OPTIONS", ":", "verify_asan_link_order=0");
  return environment;
}

// Runs the command, and keeps the lines of its output that report an error. The lines count only if
// the command fails, because a command that succeeds may print such lines from an old log or from a
// test that expects a crash.
static bool run_command(const struct watch_request *request, const struct list *environment,
                        struct watch_result *result, char **error) {
  struct output_watch streams[2];
  const int destinations[] = {request->output, request->errors};
  size_t count = descriptors_share_destination(request->output, request->errors) ? 1 : 2,
         started = 0;
  while (started < count && output_watch_start(&streams[started], destinations[started], error))
    started++;
  bool ok = started == count &&
            foreground_run(
                &(struct foreground_command){request->command, environment, streams[0].for_command,
                                             streams[count - 1].for_command, request->inherited},
                &result->wait_status, error);
  for (size_t i = 0; i < started; i++) {
    output_watch_finish(&streams[i], /*reads_file_back=*/result->wait_status != 0);
    if (result->wait_status != 0)
      list_add_all(&result->error_lines, &streams[i].error_lines);
    text_append(&result->last_bytes, streams[i].last_bytes.data, streams[i].last_bytes.length);
    output_watch_free(&streams[i]);
  }
  return ok;
}

static void notice_interruption(void *interrupted) {
  if (foreground_stop_signal())
    cancel_fire(interrupted);
}

// Runs the command while a listener takes the reports of its processes. The listener closes when
// the command has ended, so its cancel also tells the handlers of that end.
static bool listen_and_run(const struct watch_request *request, const char *capture_library,
                           struct delivery *delivery, struct watch_result *result, char **error) {
  FREED_BY(sightings_free)
  struct sightings sightings = {delivery, .lock = PTHREAD_MUTEX_INITIALIZER,
                                .runs.lock = PTHREAD_MUTEX_INITIALIZER};
  struct listener listener = {.handle = sightings_handle, .context = &sightings};
  sightings.command_has_ended = &listener.is_closing;
  if (!listener_start(&listener, error))
    return false;
  FREED_BY(list_free)
  struct list environment = command_environment(request, capture_library, listener.name);
  FREED_BY(silent_failures_free)
  struct silent_failures silent = {delivery, &sightings.runs,
                                   .hang_seconds = request->hang_seconds};
  struct ticker ticker;
  ticker_start(&ticker, silent_failures_poll, &silent);
  bool ok = run_command(request, &environment, result, error);
  listener_stop(&listener);
  ticker_stop(&ticker);
  silent_failures_deliver_deaths(&silent);
  sightings_finish(&sightings, &result->error_lines);
  result->gpus = delivery_gpus(delivery);
  return ok;
}

bool watch_command(const struct watch_request *request, struct watch_result *result, char **error) {
  *result = (struct watch_result){0};
  FREED char *capture_library = find_library(request->engine_folder, CAPTURE_LIBRARY, error),
             *confine_library = capture_library
                                    ? find_library(request->engine_folder, CONFINE_LIBRARY, error)
                                    : NULL;
  if (!confine_library)
    return false;
  FREED_BY(cancel_free) struct cancel interrupted;
  cancel_init(&interrupted);
  FREED_BY(delivery_free)
  struct delivery delivery = {request->receive,
                              request->context,
                              confine_library,
                              &interrupted,
                              .started = clock_seconds(),
                              .gpus_lock = PTHREAD_MUTEX_INITIALIZER,
                              .receiver_lock = PTHREAD_MUTEX_INITIALIZER};
  foreground_hold_signals(request->inherited);
  // The signal handler only records a request to stop. The ticker turns that into a cancel, which
  // ends any second run of a compiler.
  struct ticker ticker;
  ticker_start(&ticker, notice_interruption, &interrupted);
  delivery.takes_every_module = request->takes_every_module;
  bool ok = listen_and_run(request, capture_library, &delivery, result, error);
  ticker_stop(&ticker);
  foreground_release_signals();
  result->stop_signal = foreground_stop_signal();
  return ok;
}

void watch_result_free(struct watch_result *result) {
  text_free(&result->last_bytes);
  list_free(&result->error_lines);
  free(result->gpus);
}
