// The search's host: it joins the search to a workspace, a judge and a pool of threads.
#pragma once

#include "pool/pool.h"
#include "reduce/keeper.h"

struct descent {
  struct judge judge;
  struct workspace *workspace;
  struct keeper *keeper;
  struct statistics *statistics;
  double started;
  unsigned guards;
  uint64_t passes;
  unsigned tries; // before a candidate counts as rejected
  bool keeps_use_order;
  bool may_save;

  struct specimen current;
  struct specimens milestones; // earlier modules to fall back on, each about half of the one before
  char *error;                 // why the tool cannot go on

  struct pool *pool;
  struct rejections rejections;
  struct site_listing listings[PASS_COUNT];
  size_t running;
  double idle_since;
  unsigned not_run_in_a_row;
  size_t untried; // candidates and lists of sites that were given up
};

// Makes a copy of the specimen the current module.
bool descent_begin_at(struct descent *descent, const struct specimen *specimen);
// Runs these passes to a fixed point. False if it was cancelled, or sets `error`.
bool descent_run(struct descent *descent, uint64_t passes);
void descent_free(struct descent *descent);
