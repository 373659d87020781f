// A back-end run is one module with which a process has entered LLVM's back end; see
// preload/capture/back_end_hooks.h. If the process fails, the run becomes an input.
#pragma once

#include "capture/listener.h"
#include "input/input.h"

struct back_end_run {
  struct watched_process process;
  pid_t thread;
  struct text fields; // The payload of the event.
  double started;
  bool is_left; // The thread has come back from the back end.
};

// Takes the sender's details and the payload out of the message.
struct back_end_run *back_end_run_take(struct capture_message *message);
// Gives the input the module, and the commands that may stand for the run, the likeliest first,
// unless it has a command. `input->build.shown` holds what the process has printed, or NULL. The
// input is left alone if the module is for another target.
void back_end_run_extract(const struct back_end_run *run, struct input *input);
void back_end_run_free(struct back_end_run *run);
