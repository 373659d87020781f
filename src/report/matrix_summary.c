#include "report/matrix_summary.h"

#include "report/matrix_gpus.h"
#include "report/prose.h"

#include <ctype.h>
#include <string.h>

static const char default_gpu[] = "the default GPU";

enum axis { SELECTOR, LEVEL, WAVE, GPU, AXES };

static bool agree(enum axis axis, const struct matrix_cell *one, const struct matrix_cell *other) {
  return axis == SELECTOR ? one->column->selector == other->column->selector
         : axis == LEVEL  ? one->column->level == other->column->level
         : axis == WAVE   ? one->row->wave == other->row->wave
                          : strcmp(one->row->gpu, other->row->gpu) == 0;
}

static bool is_at_home(const struct matrix *matrix, const struct matrix_cell *cell) {
  return cell->release == matrix->home && cell->outcome != OUTCOME_NO_GPU;
}

// Whether the home release shows the failure in some cell that agrees with this one.
static bool is_hit(const struct matrix *matrix, enum axis axis, const struct matrix_cell *cell) {
  FOR_CELLS(other, matrix)
    if (is_at_home(matrix, other) && other->outcome == OUTCOME_SAME && agree(axis, cell, other))
      return true;
  return false;
}

static bool spares_some(const struct matrix *matrix, enum axis axis) {
  FOR_CELLS(cell, matrix)
    if (is_at_home(matrix, cell) && !is_hit(matrix, axis, cell) &&
        (axis != WAVE || is_hit(matrix, GPU, cell)))
      return true;
  return false;
}

static void describe_columns(const struct matrix *matrix, const struct matrix_cell *example,
                             struct list *phrases) {
  FREED_BY(list_free) struct list levels = {0};
  FOR_CELLS(cell, matrix)
    if (cell < matrix->cells + matrix->columns.count && is_hit(matrix, LEVEL, cell))
      list_adopt_once(&levels, xformat("-O%c", cell->column->level));
  if (spares_some(matrix, SELECTOR))
    list_adopt(phrases, xformat("%s only", example->column->selector));
  else if (!agree(SELECTOR, matrix->cells, &matrix->cells[matrix->columns.count - 1]))
    list_add(phrases, "both selectors");
  FREED char *joined = prose_join(&levels, "and");
  if (spares_some(matrix, LEVEL))
    list_adopt(phrases, xformat("%s only", joined));
  if (spares_some(matrix, WAVE))
    list_adopt(phrases, xformat("wave%d only", example->row->wave));
}

// The generation that `gpus` start or end with, if all of `others` lie beyond it; else 0. The
// default GPU has no place in that order.
static int generation_bound(const struct list *gpus, const struct list *others, int direction) {
  if (!gpus->count)
    return 0;
  size_t oldest = gpus->count > 1 && strcmp(gpus->items[0], default_gpu) == 0,
         newest = gpus->count - 1;
  int bound = gpu_generation(gpus->items[direction > 0 ? oldest : newest]);
  int far_end = gpu_generation(gpus->items[direction > 0 ? newest : oldest]);
  for (size_t i = 0; i < others->count; i++) {
    int generation = gpu_generation(others->items[i]);
    if (generation ? (generation - bound) * direction >= 0
                   : strcmp(others->items[i], default_gpu) != 0)
      return 0;
  }
  return bound != far_end && far_end ? bound : 0;
}

static char *gpu_name(const struct matrix_cell *cell) {
  return xstrdup(*cell->row->gpu ? cell->row->gpu : default_gpu);
}

static char *describe_gpus(const struct matrix *matrix) {
  FREED_BY(list_free) struct list hit = {0}, spared = {0};
  bool is_partial = false;
  FOR_CELLS(cell, matrix) {
    if (!is_at_home(matrix, cell))
      continue;
    bool fails = is_hit(matrix, GPU, cell);
    is_partial |= !fails && cell->outcome == OUTCOME_UNTRIED;
    list_adopt_once(fails ? &hit : &spared, gpu_name(cell));
  }
  int first = generation_bound(&hit, &spared, 1), last = generation_bound(&hit, &spared, -1);
  bool lists_spared = !is_partial && spared.count < hit.count;
  FREED char *names = prose_join(lists_spared ? &spared : &hit, "and");
  return is_partial      ? xformat("at least %s", names)
         : !spared.count ? xstrdup("every GPU tried")
         : first         ? xformat("gfx%d and later", first)
         : last          ? xformat("gfx%d and earlier", last)
         : lists_spared  ? xformat("every GPU tried but %s", names)
                         : xformat("on %s", names);
}

// Whether the phrases promise the failure in a cell that does not show it.
static bool has_exceptions(const struct matrix *matrix) {
  FOR_CELLS(cell, matrix) {
    bool is_promised = cell->outcome != OUTCOME_SAME && cell->outcome != OUTCOME_UNTRIED &&
                       is_at_home(matrix, cell);
    for (enum axis axis = 0; is_promised && axis < AXES; axis++)
      is_promised = is_hit(matrix, axis, cell);
    if (is_promised)
      return true;
  }
  return false;
}

// What a release does where the home release shows the failure; A mixture is
// OUTCOME_COUNT if this failure is part of it, else OUTCOME_UNTRIED. `note` gets a remark if it
// shows the failure where the home release does not.
static enum outcome compare_release(const struct matrix *matrix,
                                    const struct matrix_release *release, struct text *note) {
  enum { MAX_NAMED_GPUS = 2 };
  enum outcome outcome = OUTCOME_NO_GPU;
  FREED_BY(list_free) struct list further = {0};
  bool fails_anywhere = false;
  FOR_CELLS(cell, matrix) {
    if (cell->release != release || cell->outcome == OUTCOME_NO_GPU ||
        cell->outcome == OUTCOME_UNTRIED)
      continue;
    enum outcome at_home = matrix_counterpart(matrix, matrix->home, cell)->outcome;
    if (at_home == OUTCOME_SAME)
      outcome =
          outcome == OUTCOME_NO_GPU || outcome == cell->outcome ? cell->outcome : OUTCOME_COUNT;
    if (at_home == OUTCOME_SAME && cell->outcome == OUTCOME_SAME)
      fails_anywhere = true;
    else if (cell->outcome == OUTCOME_SAME && !(at_home == OUTCOME_NO_GPU && fails_anywhere))
      list_adopt_once(&further, is_hit(matrix, GPU, cell) ? xstrdup("") : gpu_name(cell));
  }
  FREED char *gpus = prose_join(&further, "and");
  bool is_nameable = further.count <= MAX_NAMED_GPUS && !list_contains(&further, "");
  if (outcome == OUTCOME_COUNT)
    outcome = fails_anywhere ? OUTCOME_COUNT : OUTCOME_UNTRIED;
  if (further.count && outcome != OUTCOME_COUNT)
    text_format(note, " (%s %s)", is_nameable ? gpus : "other combinations",
                outcome == OUTCOME_SAME ? "too" : "aside");
  return outcome;
}

static char *describe_releases(const struct matrix *matrix) {
  static const struct {
    enum outcome outcome;
    const char *words;
  } clauses[] = {
      {OUTCOME_SAME, "fails on LLVM"},
      {OUTCOME_COUNT, "in part on"},
      {OUTCOME_COMPILES, "compiles on"},
      {OUTCOME_OTHER, "fails in another way on"},
      {OUTCOME_UNTRIED, "does not fail like this on"},
      {OUTCOME_TIMED_OUT, "hangs on"},
      {OUTCOME_UNREADABLE, "cannot be read by"},
      {OUTCOME_BAD_FLAG, "needs a flag unknown to"},
      {OUTCOME_NO_GPU, "needs a GPU unknown to"},
  };
  FREED_BY(list_free) struct list parts = {0};
  for (size_t i = 0; i < COUNT_OF(clauses); i++) {
    struct list names = {0};
    for (size_t index = 0; index < matrix->releases.count; index++) {
      const struct matrix_release *release = &matrix->releases.items[index];
      FREED_BY(text_free) struct text name = {0};
      text_add(&name, release->name);
      if (compare_release(matrix, release, &name) == clauses[i].outcome)
        list_add(&names, name.data);
    }
    prose_add_clause(&parts, clauses[i].words, &names, "and");
  }
  return list_join(&parts, ", ");
}

char *matrix_summary(const struct matrix *matrix) {
  const struct matrix_cell *example = matrix_example(matrix);
  if (!example)
    return xstrdup("No combination shows the failure.");
  FREED_BY(list_free) struct list phrases = {0};
  describe_columns(matrix, example, &phrases);
  list_adopt(&phrases, describe_gpus(matrix));
  FREED char *where = list_join(&phrases, ", "), *when = describe_releases(matrix);
  char *sentence = xformat("%s%s; %s.", where,
                           has_exceptions(matrix) ? " (not in every combination)" : "", when);
  if (!starts_with(sentence, "gfx"))
    *sentence = (char)toupper((unsigned char)*sentence);
  return sentence;
}

// A binary of the user's has no place in the order of releases.
static bool compiles_own_command(const struct matrix *matrix,
                                 const struct matrix_release *release) {
  bool compiles = false;
  FOR_CELLS(cell, matrix) {
    if (!is_at_home(matrix, cell) || !cell->row->is_own)
      continue;
    enum outcome outcome = matrix_counterpart(matrix, release, cell)->outcome;
    if (outcome == OUTCOME_SAME) // other flags only hide it
      return false;
    compiles |=
        cell->column->is_own && cell->outcome == OUTCOME_SAME && outcome == OUTCOME_COMPILES;
  }
  return compiles && matrix->home->engine;
}

const struct matrix_release *matrix_last_good(const struct matrix *matrix) {
  const struct matrix_release *good = NULL;
  for (const struct matrix_release *at = matrix->releases.items; matrix->home && at < matrix->home;
       at++)
    good = compiles_own_command(matrix, at) ? at : good;
  return good;
}

const struct matrix_release *matrix_fixed_in(const struct matrix *matrix) {
  const struct matrix_release *newest = &matrix->releases.items[matrix->releases.count - 1];
  while (!newest->engine && newest > matrix->releases.items)
    newest--;
  return compiles_own_command(matrix, newest) ? newest : NULL;
}
