#include "capture/silent_failures.h"

#include "capture/descendants.h"
#include "capture/failed_process.h"
#include "input/load.h"
#include "process/foreground.h"

#include <signal.h>

// A program without LLVM's handlers for signals dies of a crash in silence. So does a compiler that
// an interrupted build kills, which is no failure.
void silent_failures_deliver_deaths(struct silent_failures *failures) {
  for (struct back_end_run *run; (run = back_end_runs_take_dead(failures->runs));) {
    FREED_BY(input_free) struct input input = {.build.compiler = xstrdup(run->process.program)};
    if (delivery_wants_modules(failures->delivery) && !foreground_stop_signal())
      back_end_run_extract(run, &input);
    if (input.module.length)
      delivery_send(failures->delivery, &input);
    back_end_run_free(run);
  }
}

// Takes the module from a process that has run for too long, and kills the process if it is a
// compiler.
static void take_hanging_process(struct silent_failures *failures, pid_t id) {
  const double least_seconds = 10, factor = 3;
  FREED_BY(watched_process_free) struct watched_process process;
  if (!watched_process_read(id, &process))
    return;
  FREED_BY(input_free) struct input input = {.build.compiler = xstrdup(process.program)};
  struct rerun_context context = delivery_rerun_context(failures->delivery);
  context.timeout_seconds = least_seconds + factor * failures->hang_seconds;
  failed_process_extract(&process, &context, &input);
  struct back_end_run *run = back_end_runs_take_failed(failures->runs, id, /*thread=*/0);
  if (run && !input.module.length)
    back_end_run_extract(run, &input);
  back_end_run_free(run);
  if (!input.module.length || watched_process_has_ended(id))
    return;
  kill(id, SIGKILL);
  list_adopt(&input.notes, xformat("%s was still compiling after %g s, and was killed",
                                   watched_process_tool(&process), failures->hang_seconds));
  delivery_send(failures->delivery, &input);
}

// A process that reports its runs of the back end is timed by those. Any other is timed as a whole,
// and is examined once. A second run of a compiler is a child of this process too, but is not
// watched.
static void end_hanging_compilers(struct silent_failures *failures) {
  FREED_ITEMS struct descendants processes = descendants_list();
  FOR_ITEMS(process, processes) {
    double seconds = back_end_runs_seconds(failures->runs, process->id);
    bool is_suspect = (seconds < 0 ? process->processor_seconds : seconds) > failures->hang_seconds;
    FOR_ITEMS(examined, failures->examined_for_hang)
      is_suspect &= *examined != process->id || seconds >= 0;
    if (is_suspect && delivery_wants_modules(failures->delivery) &&
        watched_process_is_watched(process->id)) {
      ARRAY_PUSH(failures->examined_for_hang, process->id);
      take_hanging_process(failures, process->id);
    }
  }
}

void silent_failures_poll(void *context) {
  struct silent_failures *failures = context;
  silent_failures_deliver_deaths(failures);
  if (failures->hang_seconds > 0)
    end_hanging_compilers(failures);
}

void silent_failures_free(struct silent_failures *failures) {
  free(failures->examined_for_hang.items);
}
