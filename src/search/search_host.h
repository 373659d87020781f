// What the search asks of whoever runs it: the sites of passes, and verdicts on trials.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a pass's sites are tried.
enum pass_mode {
  MODE_SETS, // all, then halves, and so on down to single sites
  MODE_EACH, // one by one, as two of them cannot be combined
  MODE_BEST, // one by one, until one is kept
};

struct pass_info {
  const char *name;
  enum pass_mode mode;
  unsigned first_phase; // see schedule.h
  unsigned properties;  // the domain's own
  const char *description;
};

struct site_range {
  uint32_t begin, end;
};

enum verdict {
  VERDICT_UNKNOWN,
  VERDICT_KEEPS, // every interest holds
  VERDICT_OTHER_FAILURE,
  VERDICT_COMPILES,
  VERDICT_NOT_SMALLER,
  VERDICT_INVALID,
  VERDICT_TIMED_OUT,
  VERDICT_NOT_RUN,
};

// A candidate of the current module.
struct trial {
  size_t pass;
  struct site_range *ranges;
  size_t range_count;
  enum verdict verdict;
  void *work; // the host's, from start() to release()
};

static inline bool trial_has_site(const struct trial *trial, size_t site) {
  for (size_t i = 0; i < trial->range_count; i++)
    if (trial->ranges[i].begin <= site && site < trial->ranges[i].end)
      return true;
  return false;
}

struct search_host {
  void *context;
  size_t workers;
  // The number of a pass's sites in the current module; `*weights` lasts until the next accept().
  size_t (*list)(void *context, size_t pass, const uint32_t **weights);
  // How much code the current module has.
  uint64_t (*size)(void *context);
  void (*start)(void *context, struct trial *trial);
  // Waits for a started trial and sets its verdict. NULL ends the search.
  struct trial *(*wait)(void *context);
  // The search has no more use for a started trial; if it still runs, wait() will not return it.
  void (*release)(void *context, struct trial *trial);
  // Makes the trial's module the current one. It must be smaller. False ends the search.
  bool (*accept)(void *context, struct trial *trial);
  // No trial of the current module has been kept yet, and one of this pass is next. The calls do
  // not depend on the number of workers. False ends the search. May be NULL.
  bool (*reach)(void *context, size_t pass);
};
