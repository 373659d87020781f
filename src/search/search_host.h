// The interface between the search and its host, the code that runs it. The host lists the sites of
// each pass and gives verdicts on trials. A pass is a kind of edit, a site is one place where that
// edit can be made, and a trial is a pass with some of its sites.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a pass's sites are tried.
enum pass_mode {
  MODE_SETS, // All sites are tried together, then halves, and so on down to single sites.
  MODE_EACH, // The sites are tried one by one, because two of them cannot be combined.
  MODE_BEST, // The sites are tried one by one, until one of them is accepted.
};

struct pass_info {
  const char *name;
  enum pass_mode mode;
  unsigned first_phase; // The first phase in which the pass runs; see schedule.h.
  // The search ignores these bits; see enum pass_property in protocol/passes.h.
  unsigned properties;
  bool keeps_code; // The pass only polishes a module, and removes none of its code.
  const char *description;
};

struct site_range {
  uint32_t begin, end;
};

enum verdict {
  VERDICT_UNKNOWN,
  VERDICT_INTERESTING, // The candidate is interesting: every interest holds.
  VERDICT_OTHER_FAILURE,
  VERDICT_COMPILES,
  VERDICT_NOT_SMALLER,
  VERDICT_INVALID,
  VERDICT_TIMED_OUT,
  VERDICT_NOT_RUN,
  VERDICT_UNJUDGED, // The test has run, and cannot tell whether the candidate is interesting.
  VERDICT_FUTILE, // The same edit has been rejected in an earlier module, and was not tested again.
};

// A trial applies one pass to some of its sites in the current module, which gives a candidate.
struct trial {
  size_t pass;
  struct site_range *ranges;
  size_t range_count;
  enum verdict verdict;
  void *work;    // The host may keep its own data here, from start() to release().
  uint64_t mark; // The host may keep a number here, for as long as the trial exists.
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
  // Returns the number of the pass's sites in the current module. `*weights` gets the weight of
  // each site, and must stay valid until the next accept().
  size_t (*list)(void *context, size_t pass, const uint32_t **weights);
  // Returns how much code the current module has.
  uint64_t (*size)(void *context);
  void (*start)(void *context, struct trial *trial);
  // Waits for any started trial, sets its verdict and returns it. Returning NULL ends the search.
  struct trial *(*wait)(void *context);
  // Tells the host that the search has no more use for a started trial. If the trial is still
  // running, wait() must not return it.
  void (*release)(void *context, struct trial *trial);
  // Makes the trial's module, which must be smaller, the current module. Returning false ends the
  // search.
  bool (*accept)(void *context, struct trial *trial);
  // Tells the host that a trial of this pass is next, and that no trial of the current module has
  // been kept yet. The calls do not depend on the number of workers. Returning false ends the
  // search. The function may be NULL.
  bool (*reach)(void *context, size_t pass);
  // Tells the host of a trial whose verdict the search has needed, and that was not interesting.
  // These calls do not depend on the number of workers either. The function may be NULL.
  void (*reject)(void *context, const struct trial *trial);
};
