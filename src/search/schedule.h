// The order in which candidates are tried for as long as none is accepted.
//
// A pass is tried in levels: all its sites, then halves by weight, then quarters, down to single
// sites. Levels are grouped in phases, each four times as fine as the last, and every pass has its
// turn in one phase before any has it in the next. So a slow reduction spends its first minutes on
// large cuts of every kind. A round is all phases; the schedule ends after a round without a
// change. In a long search, a round that gains little is the last in which code is removed.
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
  struct site_list *lists; // The sites of each pass in the current module.
};

// A place in the schedule. A zeroed cursor is at the start. A chunk is a run of neighbouring sites
// that one trial edits together.
struct cursor {
  unsigned phase;
  size_t pass;
  bool in_level, takes_singles;
  double chunk_weight;
  size_t next, left;   // The next site, and the number of sites that this level has yet to try.
  unsigned long level; // This number differs from one level to the next.
  size_t trials;       // The number of chunks since the search began.
  uint64_t size_at_phase_start, size_at_round_start;
  bool only_polishes; // The passes that remove code have had their last round.
  bool changed;       // Whether a candidate has been accepted in this round.
};

// Stores the next chunk of sites, and moves the cursor past it. The chunk belongs to the pass that
// `cursor->pass` names afterwards. Returns false at the end of the schedule.
bool schedule_next(struct schedule *schedule, struct cursor *cursor, struct site_range *chunk);
bool schedule_level_has_more(const struct cursor *cursor);
// Whether the search should collect several winners of the cursor's level, to test them together. A
// winner is a chunk whose candidate is still interesting.
bool schedule_level_combines(struct schedule *schedule, const struct cursor *cursor);
// Carries the cursor over to a new current module.
void schedule_rebase(struct schedule *schedule, struct cursor *cursor);
