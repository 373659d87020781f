#include "capture/healthy_modules.h"

#include "capture/back_end_run.h"
#include "capture/failed_process.h"
#include "input/load.h"

// The module of a clang, lld or llc is taken as if the process had failed, because that gives its
// exact flags. Any other program is known only by the module with which it enters the back end.
void healthy_module_take(struct delivery *delivery, const struct capture_message *message) {
  bool enters = message->header.event == CAPTURE_ENTERS_BACK_END;
  if ((!enters && message->header.event != CAPTURE_DEVICE_JOB) || !message->process.program ||
      !delivery_wants_modules(delivery) || delivery_knows_process(delivery, message->sender))
    return;
  FREED_BY(input_free) struct input input = {.build.compiler = xstrdup(message->process.program)};
  struct rerun_context context = delivery_rerun_context(delivery);
  failed_process_extract(&message->process, &context, &input);
  if (input.module.length)
    delivery_note_process(delivery, message->sender);
  else if (enters)
    back_end_run_extract(&(struct back_end_run){message->process, .fields = message->payload},
                         &input);
  // A job that only writes bitcode has its code made by a later one.
  if (input.module.length && command_selects_instructions(input.commands.items))
    delivery_send(delivery, &input);
}
