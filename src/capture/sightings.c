#include "capture/sightings.h"

#include "capture/comgr.h"
#include "capture/comgr_replay.h"
#include "capture/failed_process.h"
#include "capture/healthy_modules.h"
#include "diagnostics/lines.h"
#include "diagnostics/shown_failure.h"
#include "input/load.h"
#include "support/clock.h"
#include "syntax/tokens.h"

#include <string.h>

// A sighting is a process that has reported a crash, or has exited after an error.
struct sighting {
  pid_t process;
  char *program;
  struct text printed; // The process's standard error, from the start.
  bool has_ended, has_succeeded;
  bool is_delivered; // An input with a module has been made of its failure.
  // The reason why there is no module. It is NULL too if the process is no known compiler.
  char *why_no_module;
};

enum { MAX_PRINTED_BYTES = 32 << 20 };

static struct sighting *find_running(const struct sightings *sightings, pid_t process) {
  for (size_t i = sightings->all.count; i--;)
    if (sightings->all.items[i]->process == process && !sightings->all.items[i]->has_ended)
      return sightings->all.items[i];
  return NULL;
}

// Adds the message's text to the sighting of its sender. Returns the sighting if it is a new one.
static struct sighting *note_message(struct sightings *sightings,
                                     const struct capture_message *message) {
  pthread_mutex_lock(&sightings->lock);
  struct sighting *sighting = find_running(sightings, message->sender), *fresh = NULL;
  if (!sighting && message->process.program) {
    sighting = fresh = xcalloc(1, sizeof *fresh);
    *fresh = (struct sighting){message->sender, .program = xstrdup(message->process.program)};
    ARRAY_PUSH(sightings->all, fresh);
  }
  if (sighting && sighting->printed.length < MAX_PRINTED_BYTES)
    text_append(&sighting->printed, message->payload.data, message->payload.length);
  if (sighting && message->header.event == CAPTURE_EXITS) {
    sighting->has_ended = true;
    sighting->has_succeeded = message->header.exit_status == 0;
  }
  pthread_mutex_unlock(&sightings->lock);
  return fresh;
}

// Waits for the process to end, and returns all that it has printed. A crashing process goes on
// printing after it is released.
static char *await_end(struct sightings *sightings, struct sighting *sighting) {
  const double poll_seconds = 0.005;
  while (!watched_process_has_ended(sighting->process) &&
         cancel_wait(sightings->command_has_ended, -1, clock_seconds() + poll_seconds) == WAIT_LATE)
    continue;
  pthread_mutex_lock(&sightings->lock);
  sighting->has_ended = true;
  char *printed = xstrdup(sighting->printed.data);
  pthread_mutex_unlock(&sightings->lock);
  return printed;
}

// Drops the lines before the first one that reports a crash.
static void drop_lines_before_crash(char **shown) {
  FOR_LINES(start, *shown) {
    FREED char *line = xstrndup(start, strcspn(start, "\n"));
    if (shown_has_crash(line)) {
      replace_string(shown, xstrdup(start));
      return;
    }
  }
}

// Handles a crash, more output or an exit. Only the first event of a process leads to an input;
// later ones just add to its text.
static void handle_failure(struct sightings *sightings, struct capture_message *message) {
  struct sighting *sighting = note_message(sightings, message);
  if (!sighting)
    return;
  FREED_BY(input_free) struct input input = {.build.compiler = xstrdup(message->process.program)};
  input.build.shown = xstrdup(message->payload.data);
  struct rerun_context context = delivery_rerun_context(sightings->delivery);
  // The sender waits until it is released, so its temporary files still exist while the module is
  // taken.
  struct back_end_run *run =
      back_end_runs_take_failed(&sightings->runs, message->sender, message->header.thread);
  input.build.was_silenced = watched_process_is_silenced(&message->process);
  if (delivery_wants_modules(sightings->delivery))
    failed_process_extract(&message->process, &context, &input);
  // A second run of a compiler has its very flags, and source lines. A module from the back end's
  // entrance serves any other program, unless that has failed later for a reason of its own.
  if (run && !input.module.length && (!run->is_left || shown_is_of_llvm(input.build.shown)))
    back_end_run_extract(run, &input);
  back_end_run_free(run);
  capture_message_release(message);
  replace_string(&input.build.shown, await_end(sightings, sighting));
  if (input.build.has_foreign_error)
    drop_lines_before_crash(&input.build.shown);
  bool has_module = input.module.length;
  pthread_mutex_lock(&sightings->lock);
  sighting->is_delivered = has_module;
  sighting->why_no_module = input.build.why_no_module ? xstrdup(input.build.why_no_module) : NULL;
  pthread_mutex_unlock(&sightings->lock);
  if (has_module)
    delivery_send(sightings->delivery, &input);
}

// Replays a comgr action that has not succeeded, and delivers its module. If the action has crashed
// the user's program, then that crash needs no record of its own.
static void handle_comgr_action(struct sightings *sightings, struct capture_message *message) {
  capture_message_release(message);
  if (!message->process.program || comgr_action_has_succeeded(&message->payload) ||
      !delivery_wants_modules(sightings->delivery))
    return;
  FREED_BY(input_free) struct input input = {0};
  struct rerun_context context = delivery_rerun_context(sightings->delivery);
  comgr_extract(&message->process, &message->payload, &context, &input);
  if (!input.module.length)
    return;
  bool has_crashed = shown_has_crash(input.build.shown);
  delivery_send(sightings->delivery, &input);
  pthread_mutex_lock(&sightings->lock);
  if (has_crashed)
    ARRAY_PUSH(sightings->accounted_for, message->sender);
  pthread_mutex_unlock(&sightings->lock);
}

void sightings_handle(void *context, struct capture_message *message) {
  struct sightings *sightings = context;
  if (sightings->delivery->takes_every_module)
    healthy_module_take(sightings->delivery, message);
  if (message->header.event == CAPTURE_COMGR_ACTION) {
    handle_comgr_action(sightings, message);
  } else if (message->header.event == CAPTURE_DEVICE_JOB) {
    delivery_add_gpu(sightings->delivery, message->payload.data);
  } else if (message->header.event == CAPTURE_ENTERS_BACK_END) {
    if (message->process.program)
      back_end_runs_enter(&sightings->runs, back_end_run_take(message));
  } else if (message->header.event == CAPTURE_LEAVES_BACK_END) {
    back_end_runs_leave(&sightings->runs, message->sender, message->header.thread);
  } else if (message->header.event == CAPTURE_SUCCEEDS) {
    back_end_runs_leave(&sightings->runs, message->sender, /*thread=*/0);
  } else {
    handle_failure(sightings, message);
  }
}

// Adds the lines of the text that report a crash. Returns whether any of them is new.
static bool add_crash_lines(const struct text *printed, struct list *known_lines) {
  bool has_new = false;
  FREED_BY(lines_close) struct lines lines = lines_open(printed->data, printed->length);
  for (const char *line; (line = lines_next(&lines));)
    has_new |= line_reports_crash(line) && list_adopt_once(known_lines, xstrdup(line));
  return has_new;
}

static void deliver_without_module(struct sightings *sightings, const char *program,
                                   const char *shown, const char *reason) {
  FREED_BY(input_free)
  struct input input = {.build = {.compiler = program ? xstrdup(program) : NULL,
                                  .shown = xstrdup(shown),
                                  .why_no_module = xstrdup(reason)}};
  delivery_send(sightings->delivery, &input);
}

// Whether the process's failure has been delivered with a module.
static bool is_accounted_for(const struct sightings *sightings, const struct sighting *sighting) {
  FOR_ITEMS(process, sightings->accounted_for)
    if (*process == sighting->process)
      return true;
  return sighting->is_delivered;
}

// Whether the line contains one of the known lines. A build tool may put a prefix of its own before
// a line, such as the name of the job.
static bool is_known_line(const struct list *known_lines, const char *line) {
  FOR_ITEMS(known, *known_lines)
    if (strstr(line, *known + strspn(*known, " \t")))
      return true;
  return false;
}

// A wrapper such as ccache prints its compiler's messages again, and ends after it. So a process
// counts only if it has a line of a crash that no earlier process had.
void sightings_finish(struct sightings *sightings, const struct list *error_lines) {
  FREED_BY(list_free) struct list known_lines = {0};
  FOR_ITEMS(sighting, sightings->all)
    if (is_accounted_for(sightings, *sighting))
      add_crash_lines(&(*sighting)->printed, &known_lines);
  FOR_ITEMS(item, sightings->all) {
    const struct sighting *sighting = *item;
    if (is_accounted_for(sightings, sighting) || sighting->has_succeeded)
      continue;
    bool has_new_crash = add_crash_lines(&sighting->printed, &known_lines);
    FREED char *reason =
        cancel_is_fired(sightings->delivery->interrupted)
            ? xstrdup("the run was interrupted before the module was taken")
            : xformat("LLVM has crashed inside %s, and no module can be taken from that program; "
                      "have it write its IR to a file, and reduce that file. A program that takes "
                      "LLVM's flags prints its IR under -print-before=pre-isel-intrinsic-lowering "
                      "-print-module-scope",
                      basename(sighting->program));
    if (sighting->why_no_module || has_new_crash)
      deliver_without_module(sightings, sighting->program, sighting->printed.data,
                             sighting->why_no_module ? sighting->why_no_module : reason);
  }
  // A crash line in the command's output that no watched process has printed comes from a process
  // that the preloaded library never entered.
  FREED_BY(text_free) struct text unseen = {0};
  FOR_ITEMS(line, *error_lines)
    if (line_reports_crash(*line) && !is_known_line(&known_lines, *line))
      text_format(&unseen, "%s\n", *line);
  if (unseen.length)
    deliver_without_module(
        sightings, /*program=*/NULL, unseen.data,
        "the command's output shows a crash of LLVM in a process that could not be watched, such "
        "as one in a container or with a cleared environment; give that compiler's own command");
}

void sightings_free(struct sightings *sightings) {
  FOR_ITEMS(sighting, sightings->all) {
    free((*sighting)->program);
    free((*sighting)->why_no_module);
    text_free(&(*sighting)->printed);
    free(*sighting);
  }
  free(sightings->all.items);
  free(sightings->accounted_for.items);
  back_end_runs_free(&sightings->runs);
}
