// Makes one attempt ready for tests: its command, its tester, and an editor that has read the
// input.
#pragma once

#include "reduce/attempts.h"
#include "reduce/baseline_request.h"

// The members point at each other, so a setup lives on the heap.
struct setup {
  struct command command;
  struct tester tester;  // The tester runs whole compiles, and expects no particular failure.
  struct editor *editor; // This is NULL if the input could not be read.
  struct list notes;
};

// Always returns a setup. If the setup has no editor, `problem` says why.
struct setup *setup_open(const struct baseline_request *request, const struct attempt *attempt,
                         const struct cancel *cancel, struct problem *problem);
// The setup may be NULL.
void setup_free(struct setup *setup);
