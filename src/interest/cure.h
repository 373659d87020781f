// A cure is a change of the compiler or of its command under which a failing module compiles, such
// as a later release or the other selector. Two modules have the same bug only if they have the
// same cures.
#pragma once

#include "interest/interest.h"

enum cure_kind {
  CURE_BY_RELEASE,
  CURE_BY_SELECTOR,
  CURE_BY_LEVEL,
  CURE_BY_WAVE,
  CURE_BY_GPU,
  CURE_BY_FEATURE,
  CURE_BY_FLAG
};

// A change that may be a cure; cure_changes.h makes them.
struct cure {
  enum cure_kind kind;
  char *name; // A few words for the user, such as "LLVM 23" or "GlobalISel".
  struct toolchain *toolchain;
  struct command command;
  bool strips_target; // The module's own GPU and features would override the command's.
};

enum cure_outcome {
  CURE_NOT_TRIED,
  CURE_COMPILES,
  CURE_FAILS_ALIKE,     // The module has the failure that the change was to cure.
  CURE_FAILS_OTHERWISE, // The module has another failure, or is refused.
  CURE_UNKNOWN,         // The command or an intrinsic is not known there, or the run does not end.
};

static inline bool cure_has_failed(enum cure_outcome outcome) {
  return outcome == CURE_FAILS_ALIKE || outcome == CURE_FAILS_OTHERWISE;
}

// Compiles the module under the change. `setup` gives the fidelity and the budget.
struct compilation cure_run(const struct cure *cure, const struct text *module,
                            const struct test_setup *setup, const struct cancel *cancel);
// `failure` is the one to be cured, or NULL. Wrong code is cured only by code that is right.
enum cure_outcome cure_judge(const struct cure *cure, const struct text *module,
                             const struct failure *failure, const struct compilation *run);
// Runs the module under the change, and judges the run.
enum cure_outcome cure_try(const struct cure *cure, const struct text *module,
                           const struct failure *failure, const struct test_setup *setup,
                           const struct cancel *cancel);
// Announces one more cure_try() with this setup, so that a real llc can load LLVM ahead of it.
void cure_prepare(const struct cure *cure, const struct test_setup *setup);
// Returns an interest that keeps only the candidates that compile under the cure, which it borrows.
struct interest *interest_in_cure(const struct cure *cure);
void cure_free(struct cure *cure);
