// A minimizer connects the delta-debugging search of search/ to one editor, which makes the
// candidates, and to one tester, which judges them in a pool of threads.
#pragma once

#include "interest/tester.h"
#include "process/thread_pool.h"
#include "reduce/autosave.h"
#include "reduce/futile_edits.h"
#include "reduce/statistics.h"

struct minimizer {
  // The owner sets these members, and may change them between runs.
  struct editor *editor;
  const struct edit_policy *policy;
  struct tester tester;
  size_t jobs;
  const struct cancel *cancel;
  struct statistics *statistics;
  struct autosave *autosave; // This may be NULL.
  // With `may_save`, each accepted step is offered to the autosave. With `is_strict`, an invalid
  // candidate or a crashing pass is an error.
  bool may_save, is_strict;
  bool cuts_slow_tests;  // A candidate that takes much longer than the current module is rejected.
  bool keeps_every_step; // Every step becomes a checkpoint once the module is small.

  unsigned extra_tries; // A candidate gets this many more tests before it is rejected.

  // The owner sets `must_check_shortcuts` if the tester's shortcuts may lose the failure. A
  // candidate that is kept shows that they do not. If the first passes keep no candidate, the
  // current module is tested unchanged. If that module does not fail, the run ends with
  // `has_lost_failure` set.
  bool must_check_shortcuts, has_lost_failure;

  struct testcase current;
  // Earlier test cases to fall back on, oldest first. Each is at most half the size of the one
  // before, unless `keeps_every_step` is set.
  struct testcases checkpoints;
  char *error;    // This says why the search cannot go on, or is NULL.
  size_t untried; // The number of candidates and lists of sites that were given up.

  // Only minimizer.c uses the remaining members.
  struct pool *pool;
  struct rejections rejections;
  struct futile_edits futile;
  uint64_t current_shape; // This is 0 while the module is not printed, and so may be bitcode.
  size_t running;
  double started, idle_since;
  unsigned not_run_in_a_row, hangs;
};

// Makes a copy of the test case the current one. Returns false if the editor cannot load it.
bool minimizer_begin_at(struct minimizer *minimizer, const struct testcase *testcase);
// Runs the editor's enabled passes to a fixed point. If `enabled` is NULL, all passes run. Returns
// false if the run was cancelled, or has set `error` or `has_lost_failure`.
bool minimizer_run(struct minimizer *minimizer, const bool *enabled);
// Returns the minimizer's tester, with a limit on processor time that suits edits of `parent`.
struct tester minimizer_tester_for_edits_of(const struct minimizer *minimizer,
                                            const struct testcase *parent);
void minimizer_free(struct minimizer *minimizer);
