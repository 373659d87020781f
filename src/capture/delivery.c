#include "capture/delivery.h"

#include "input/load.h"
#include "support/clock.h"
#include "syntax/command_flags.h"

void delivery_add_gpu(struct delivery *delivery, const char *gpu) {
  pthread_mutex_lock(&delivery->gpus_lock);
  list_adopt_once(&delivery->gpus, xstrdup(gpu));
  pthread_mutex_unlock(&delivery->gpus_lock);
}

char *delivery_gpus(struct delivery *delivery) {
  pthread_mutex_lock(&delivery->gpus_lock);
  list_sort(&delivery->gpus);
  char *gpus = delivery->gpus.count ? list_join(&delivery->gpus, ", ") : NULL;
  pthread_mutex_unlock(&delivery->gpus_lock);
  return gpus;
}

void delivery_note_process(struct delivery *delivery, pid_t process) {
  pthread_mutex_lock(&delivery->gpus_lock);
  ARRAY_PUSH(delivery->processes, process);
  pthread_mutex_unlock(&delivery->gpus_lock);
}

bool delivery_knows_process(struct delivery *delivery, pid_t process) {
  bool is_known = false;
  pthread_mutex_lock(&delivery->gpus_lock);
  FOR_ITEMS(known, delivery->processes)
    is_known |= *known == process;
  pthread_mutex_unlock(&delivery->gpus_lock);
  return is_known;
}

bool delivery_wants_modules(const struct delivery *delivery) {
  return !delivery->has_enough && !cancel_is_fired(delivery->interrupted);
}

// The second run does no more than the first did, and the first took at most as long as the whole
// command has run.
struct rerun_context delivery_rerun_context(const struct delivery *delivery) {
  const double least_seconds = 60, factor = 10;
  return (struct rerun_context){delivery->confine_library,
                                least_seconds + factor * (clock_seconds() - delivery->started),
                                delivery->interrupted};
}

void delivery_send(struct delivery *delivery, struct input *input) {
  input->commands_origin = "the build";
  // The user's own command has just run this compiler, so later stages may run it too.
  input->build.is_trusted = true;
  input->build.gpus = delivery_gpus(delivery);
  if (input->module.length) {
    // If no clang has announced a GPU, the one in the failing command stands for the build's.
    const char *gpu = flags_get(&input->commands.items->flags, "mcpu");
    input->build.gpus = input->build.gpus || !gpu ? input->build.gpus : xstrdup(gpu);
    input_recognize_module(input);
  }
  pthread_mutex_lock(&delivery->receiver_lock);
  if (!delivery->has_enough && !delivery->receive(delivery->context, input))
    delivery->has_enough = true;
  pthread_mutex_unlock(&delivery->receiver_lock);
}

void delivery_free(struct delivery *delivery) {
  list_free(&delivery->gpus);
  free(delivery->processes.items);
}
