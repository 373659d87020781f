// Tries changes of the compiler and of its command on a failing module. Unlike the search, which
// asks as little as it can, this tries every change of a kind, as the user is told the outcomes.
#pragma once

#include "analysis/shortest_command.h"
#include "interest/cure.h"

struct cure_trial {
  struct cure cure;
  enum outcome outcome;
  // The outcome for the input's failing function. That function is tried only under a change that
  // compiles the module, or whose verifier refuses the module.
  enum outcome of_input;
  // The complaint of the release's IR verifier about the module, or NULL. It is dropped if that
  // verifier accepts the input's function, as the reduction has then made the module invalid.
  char *verifier_complaint;
  // The command does not cure the module as it stands, but only without the GPU and the features
  // that its functions name.
  bool needs_stripping;
  bool is_later_release;
};

struct cure_trials {
  struct cure_trial *items;
  size_t count;
  size_t tried; // So many of the first trials have been run.
};

// What the trials are run on.
struct cure_subject {
  const struct shortest_command *failing;
  struct cure own;   // The failing compiler and command, unchanged.
  const char *input; // The input's failing function, or NULL if the module stands for itself.
};

// These functions add trials, which cure_trials_run() then runs. The releases come oldest first,
// and are followed by the programs of --good and --also. No release is added twice.
void cure_trials_add_releases(struct cure_trials *trials, const struct cure_subject *subject,
                              bool only_later);
void cure_trials_add_selector_and_levels(struct cure_trials *trials,
                                         const struct cure_subject *subject);
void cure_trials_add_targets(struct cure_trials *trials, const struct cure_subject *subject);
// Takes ownership of the cure.
void cure_trials_add(struct cure_trials *trials, struct cure cure);
void cure_trials_run(struct cure_trials *trials, const struct cure_subject *subject);

// Whether the change compiles the module, and is not known to leave the input's function failing.
bool cure_trial_holds(const struct cure_trial *trial);
void cure_trials_free(struct cure_trials *trials);
