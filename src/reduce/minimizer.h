// Runs the search over one domain, with one tester and a pool of threads.
#pragma once

#include "domain/domain.h"
#include "process/thread_pool.h"
#include "reduce/autosave.h"
#include "reduce/settings.h"
#include "reduce/statistics.h"

struct minimizer {
  // The owner sets these, and may change them between runs.
  struct domain *domain; // owned
  struct tester tester;
  const struct settings *settings;
  const struct cancel *cancel;
  struct statistics *statistics;
  struct autosave *autosave; // or NULL
  bool may_save, is_strict;
  bool keeps_every_step; // as a checkpoint, once the module is small

  unsigned extra_tries; // before a candidate counts as rejected

  // A shortcut can only lose the failure, so a candidate that is kept shows that it does not. If
  // the first passes bring none, the current module is tested as it is; should that not fail, the
  // run ends with `has_lost_failure`.
  bool doubts_shortcuts, has_lost_failure;

  struct testcase current;
  struct testcases checkpoints; // to fall back on, each about half of the one before
  char *error;                  // why the tool cannot go on
  size_t untried;               // candidates and lists of sites that were given up

  struct pool *pool;
  struct rejections rejections;
  size_t running;
  double started, idle_since;
  unsigned not_run_in_a_row;
};

// Makes a copy of the test case the current one.
bool minimizer_begin_at(struct minimizer *minimizer, const struct testcase *testcase);
// Runs the domain's enabled passes to a fixed point. False if it was cancelled, or sets `error`.
bool minimizer_run(struct minimizer *minimizer, const bool *enabled);
void minimizer_free(struct minimizer *minimizer);
