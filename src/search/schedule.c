#include "search/schedule.h"

#include <string.h>

enum {
  PHASES = 16,
  FIRST_PARTS = 8, // the finest level of a pass's first phase
  FEW_SITES = 6,   // so few that halving them costs more tests than it saves
  SMALL_MODULE = 32,
};

static const struct site_list *list_of(struct schedule *schedule, size_t pass) {
  struct site_list *list = &schedule->lists[pass];
  if (!list->is_known) {
    *list = (struct site_list){.is_known = true};
    list->count = schedule->host->list(schedule->host->context, pass, &list->weights);
    for (size_t i = 0; i < list->count; i++)
      list->total += list->weights[i] ? list->weights[i] : 1;
  }
  return list;
}

// Into how many parts a pass may cut its sites by the end of a phase; 0 before its first.
static double parts_allowed(const struct pass_info *pass, unsigned phases_done) {
  if (phases_done <= pass->first_phase)
    return 0;
  return (double)((uint64_t)FIRST_PARTS << 2 * (phases_done - 1 - pass->first_phase));
}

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

static void enter_pass(struct schedule *schedule, struct cursor *cursor) {
  const struct pass_info *pass = &schedule->passes[cursor->pass];
  double done = parts_allowed(pass, cursor->phase),
         allowed = parts_allowed(pass, cursor->phase + 1);
  if ((schedule->enabled && !schedule->enabled[cursor->pass]) || allowed == 0)
    return;
  const struct site_list *list = list_of(schedule, cursor->pass);
  double count = (double)list->count;
  if (pass->mode == MODE_SETS) {
    if (list->count && !(done > 0 && reaches_singles(list, done)))
      begin_level(cursor, list, done > 0 ? 2 * done : 1);
  } else if (pass->mode == MODE_BEST ? done == 0 : count > done) {
    begin_level(cursor, list, count + 1);
    cursor->next = (size_t)done;
    cursor->left = (size_t)((pass->mode == MODE_EACH && allowed < count ? allowed : count) - done);
  }
}

static void leave_level(struct schedule *schedule, struct cursor *cursor) {
  cursor->in_level = false;
  if (cursor->takes_singles)
    return;
  const struct site_list *list = list_of(schedule, cursor->pass);
  double parts = 2 * (list->total > cursor->chunk_weight ? list->total / cursor->chunk_weight : 1);
  if (list->count && parts <= parts_allowed(&schedule->passes[cursor->pass], cursor->phase + 1))
    begin_level(cursor, list, parts);
}

// False at the end of a round that changed nothing.
static bool leave_phase(const struct schedule *schedule, struct cursor *cursor) {
  uint64_t size = schedule->host->size(schedule->host->context);
  // After a large gain, coarse cuts that failed before are worth another try, and cost less now.
  bool gained = size > SMALL_MODULE && size < cursor->size_at_phase_start / 10 * 9;
  bool ends_round = cursor->phase + 1 == PHASES;
  if (ends_round && !cursor->changed)
    return false;
  *cursor = (struct cursor){.phase = gained || ends_round ? 0 : cursor->phase + 1,
                            .level = cursor->level,
                            .size_at_phase_start = size,
                            .changed = cursor->changed && !gained && !ends_round};
  return true;
}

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
    cursor->size_at_phase_start = schedule->host->size(schedule->host->context);
  while (!schedule_level_has_more(cursor)) {
    if (cursor->pass == schedule->pass_count) {
      if (!leave_phase(schedule, cursor))
        return false;
      continue;
    }
    (cursor->in_level ? leave_level : enter_pass)(schedule, cursor);
    cursor->pass += !cursor->in_level;
  }
  *chunk = take_chunk(cursor, list_of(schedule, cursor->pass));
  return true;
}

bool schedule_level_has_more(const struct cursor *cursor) {
  return cursor->in_level && cursor->left;
}

bool schedule_level_combines(struct schedule *schedule, const struct cursor *cursor) {
  // Both halves together are the whole, which has failed already.
  return schedule->passes[cursor->pass].mode == MODE_SETS &&
         (cursor->takes_singles ||
          list_of(schedule, cursor->pass)->total > 3 * cursor->chunk_weight);
}

void schedule_rebase(struct schedule *schedule, struct cursor *cursor) {
  memset(schedule->lists, 0, schedule->pass_count * sizeof *schedule->lists);
  cursor->changed = true;
  enum pass_mode mode = schedule->passes[cursor->pass].mode;
  if (mode == MODE_BEST || (mode == MODE_SETS && !cursor->left)) {
    cursor->left = 0;
    return;
  }
  size_t count = list_of(schedule, cursor->pass)->count;
  if (mode == MODE_EACH) { // another site has moved into the winner's place
    cursor->next--;
    size_t rest = count > cursor->next ? count - cursor->next : 0;
    cursor->left = rest <= cursor->left ? rest : cursor->left + 1;
  } else { // the sites that went lay before the cursor
    cursor->left = cursor->left < count ? cursor->left : count;
    cursor->next = count - cursor->left;
  }
}
