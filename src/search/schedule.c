#include "search/schedule.h"

#include <string.h>

enum {
  PHASES = 24,
  FIRST_PARTS = 8, // The number of parts at the finest level of a pass's first phase.
  FEW_SITES = 6,   // Halving this few sites costs more tests than it saves.
  // Up to this size, a large gain does not restart the phases.
  SMALL_MODULE = 32,
  // A polishing pass is one that removes no code. In a module larger than LARGE_MODULE, such a pass
  // is tried only as a whole for POLISH_DELAY phases, while the other passes make tests cheaper.
  LARGE_MODULE = 100,
  POLISH_DELAY = 8,
  // After this many trials, a round must halve the code to earn another one.
  LONG_SEARCH = 600,
};

// Returns the sites of a pass in the current module, and asks the host for them on first use.
static const struct site_list *sites_of(struct schedule *schedule, size_t pass) {
  struct site_list *list = &schedule->lists[pass];
  if (!list->is_known) {
    *list = (struct site_list){.is_known = true};
    list->count = schedule->host->list(schedule->host->context, pass, &list->weights);
    for (size_t i = 0; i < list->count; i++)
      // A weight of 0 counts as 1.
      list->total += list->weights[i] ? list->weights[i] : 1;
  }
  return list;
}

// Returns into how many parts a pass may have cut its sites after this many phases, or 0 if the
// pass's first phase is still to come.
static double parts_allowed(const struct cursor *cursor, const struct pass_info *pass,
                            unsigned phases_done) {
  if (phases_done <= pass->first_phase)
    return 0;
  unsigned later_phases = phases_done - 1 - pass->first_phase;
  unsigned delay =
      pass->keeps_code && cursor->size_at_round_start > LARGE_MODULE ? POLISH_DELAY : 0;
  // Each later phase allows four times as many parts.
  return later_phases < delay ? 1 : (double)((uint64_t)FIRST_PARTS << 2 * (later_phases - delay));
}

// Whether a level with this many parts should simply try the sites one by one.
static bool reaches_singles(const struct site_list *list, double parts) {
  return 1.5 * parts >= (double)list->count || (parts > 1 && list->count <= FEW_SITES);
}

static void begin_level(struct cursor *cursor, const struct site_list *list, double parts) {
  cursor->in_level = true;
  cursor->takes_singles = reaches_singles(list, parts);
  cursor->chunk_weight = list->total / parts;
  cursor->next = 0;
  cursor->left = list->count;
  cursor->level++;
}

// Begins the first level that the cursor's pass has in this phase, if the pass has any.
static void enter_pass(struct schedule *schedule, struct cursor *cursor) {
  const struct pass_info *pass = &schedule->passes[cursor->pass];
  double done = parts_allowed(cursor, pass, cursor->phase),
         allowed = parts_allowed(cursor, pass, cursor->phase + 1);
  if ((schedule->enabled && !schedule->enabled[cursor->pass]) || allowed == done ||
      (cursor->only_polishes && !pass->keeps_code))
    return;
  const struct site_list *list = sites_of(schedule, cursor->pass);
  double count = (double)list->count;
  if (pass->mode == MODE_SETS) {
    // The pass goes on at twice the fineness of its last phase, unless that phase already got down
    // to single sites.
    if (list->count && !(done > 0 && reaches_singles(list, done)))
      begin_level(cursor, list, done > 0 ? 2 * done : 1);
  } else if (pass->mode == MODE_BEST ? done == 0 : count > done) {
    // More parts than sites make the level take single sites. MODE_BEST tries them all in its first
    // phase. MODE_EACH tries as many as the phase allows parts, after those of earlier phases.
    begin_level(cursor, list, count + 1);
    cursor->next = (size_t)done;
    cursor->left = (size_t)((pass->mode == MODE_EACH && allowed < count ? allowed : count) - done);
  }
}

// Ends the level, and begins one that is twice as fine if the phase allows that.
static void leave_level(struct schedule *schedule, struct cursor *cursor) {
  cursor->in_level = false;
  if (cursor->takes_singles)
    return;
  const struct site_list *list = sites_of(schedule, cursor->pass);
  double parts = 2 * (list->total > cursor->chunk_weight ? list->total / cursor->chunk_weight : 1);
  if (list->count &&
      parts <= parts_allowed(cursor, &schedule->passes[cursor->pass], cursor->phase + 1))
    begin_level(cursor, list, parts);
}

// Moves the cursor to the next phase, or back to the first. Returns false at the end of a round
// that changed nothing.
static bool leave_phase(const struct schedule *schedule, struct cursor *cursor) {
  uint64_t size = schedule->host->size(schedule->host->context);
  // After a large gain, coarse cuts that failed before are worth another try, and cost less now.
  bool gained = size > SMALL_MODULE && size < cursor->size_at_phase_start / 10 * 9;
  bool ends_round = cursor->phase + 1 == PHASES;
  if (ends_round && !cursor->changed)
    return false;
  cursor->only_polishes |= ends_round && cursor->trials > LONG_SEARCH && size > SMALL_MODULE / 2 &&
                           2 * size > cursor->size_at_round_start;
  cursor->pass = 0;
  cursor->phase++;
  cursor->size_at_phase_start = size;
  // Going back to phase 0 begins a new round, in which nothing has changed yet.
  if (gained || ends_round) {
    cursor->phase = 0;
    cursor->size_at_round_start = size;
    cursor->changed = false;
  }
  return true;
}

// Takes the next sites of the level: a single one, or as many as come to about `chunk_weight`.
static struct site_range take_chunk(struct cursor *cursor, const struct site_list *list) {
  size_t begin = cursor->next;
  double weight = 0;
  do {
    weight += list->weights[cursor->next] ? list->weights[cursor->next] : 1;
    cursor->next++;
    cursor->left--;
    // A site joins the chunk if most of it fits.
  } while (!cursor->takes_singles && cursor->left &&
           weight + list->weights[cursor->next] / 2.0 < cursor->chunk_weight);
  return (struct site_range){(uint32_t)begin, (uint32_t)cursor->next};
}

bool schedule_next(struct schedule *schedule, struct cursor *cursor, struct site_range *chunk) {
  if (!cursor->size_at_phase_start)
    cursor->size_at_round_start = cursor->size_at_phase_start =
        schedule->host->size(schedule->host->context);
  // The cursor moves on through levels, passes and phases until it finds a site to try.
  while (!schedule_level_has_more(cursor)) {
    if (cursor->pass == schedule->pass_count) {
      if (!leave_phase(schedule, cursor))
        return false;
      continue;
    }
    (cursor->in_level ? leave_level : enter_pass)(schedule, cursor);
    // If that began no level, the pass has had its turn in this phase.
    cursor->pass += !cursor->in_level;
  }
  cursor->trials++;
  *chunk = take_chunk(cursor, sites_of(schedule, cursor->pass));
  return true;
}

bool schedule_level_has_more(const struct cursor *cursor) {
  return cursor->in_level && cursor->left;
}

bool schedule_level_combines(struct schedule *schedule, const struct cursor *cursor) {
  // The winners of a level of halves are not combined: both halves together are the whole, which
  // has been rejected already.
  return schedule->passes[cursor->pass].mode == MODE_SETS &&
         (cursor->takes_singles ||
          sites_of(schedule, cursor->pass)->total > 3 * cursor->chunk_weight);
}

void schedule_rebase(struct schedule *schedule, struct cursor *cursor) {
  // The sites of the old module are forgotten, so that sites_of() asks the host again.
  memset(schedule->lists, 0, schedule->pass_count * sizeof *schedule->lists);
  cursor->changed = true;
  enum pass_mode mode = schedule->passes[cursor->pass].mode;
  // The level is over: MODE_BEST stops at its first success, and a level of sets may have no sites
  // left.
  if (mode == MODE_BEST || (mode == MODE_SETS && !cursor->left)) {
    cursor->left = 0;
    return;
  }
  size_t count = sites_of(schedule, cursor->pass)->count;
  if (mode == MODE_EACH) { // Another site has moved into the place of the accepted one.
    cursor->next--;
    size_t rest = count > cursor->next ? count - cursor->next : 0;
    cursor->left = rest <= cursor->left ? rest : cursor->left + 1;
  } else { // The sites that were removed lay before the cursor.
    cursor->left = cursor->left < count ? cursor->left : count;
    cursor->next = count - cursor->left;
  }
}
