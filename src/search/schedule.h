// The order in which candidates are tried for as long as none is accepted.
//
// A pass is tried in levels: all its sites, then halves by weight, then quarters, down to single
// sites. Levels are grouped in phases, each four times as fine as the last, and every pass has its
// turn in one phase before any has it in the next. So a slow reduction spends its first minutes on
// large cuts of every kind. A round is all phases; the schedule ends after a round without a
// change.
#pragma once

#include "search/search_host.h"

struct site_list {
  const uint32_t *weights;
  size_t count;
  double total;
  bool is_known;
};

struct schedule {
  const struct search_host *host;
  const struct pass_info *passes;
  size_t pass_count;
  const bool *enabled;
  struct site_list *lists; // of the current module, for each pass
};

// A place in the schedule. Zero is its start.
struct cursor {
  unsigned phase;
  size_t pass;
  bool in_level, takes_singles;
  double chunk_weight;
  size_t next, left;   // the next site, and how many are not yet tried in this level
  unsigned long level; // differs from one level to the next
  uint64_t size_at_phase_start;
  bool changed; // in this round
};

// Moves past the next chunk of sites, which is of `cursor->pass`. False at the end.
bool schedule_next(struct schedule *schedule, struct cursor *cursor, struct site_range *chunk);
bool schedule_level_has_more(const struct cursor *cursor);
// Whether more than one winner of the cursor's level is worth waiting for.
bool schedule_level_combines(struct schedule *schedule, const struct cursor *cursor);
// Carries the cursor over to a new current module.
void schedule_rebase(struct schedule *schedule, struct cursor *cursor);
