// The "home" release is the one that the sentence describes in detail. It is the release that the
// run has used, or else the one that shows the failure in most cells. For each axis of the matrix,
// the sentence names the values with which that release shows the failure.
#include "report/matrix_summary.h"

#include "syntax/gpus.h"
#include "syntax/prose.h"

#include <ctype.h>
#include <string.h>

static const char default_gpu[] = "the default GPU";

enum axis { SELECTOR, LEVEL, WAVE, GPU, AXES };

static bool agree_on_axis(enum axis axis, const struct matrix_cell *one,
                          const struct matrix_cell *other) {
  return axis == SELECTOR ? one->column->selector == other->column->selector
         : axis == LEVEL  ? one->column->level == other->column->level
         : axis == WAVE   ? one->row->wave == other->row->wave
                          : strcmp(one->row->gpu, other->row->gpu) == 0;
}

// Whether the home release shows the failure in some cell that has the same value on this axis as
// `cell`.
static bool fails_with_value(const struct matrix *matrix, enum axis axis,
                             const struct matrix_cell *cell) {
  FOR_CELLS(other, matrix)
    if (matrix_is_at_home(matrix, other) && other->outcome == OUTCOME_SAME &&
        agree_on_axis(axis, cell, other))
      return true;
  return false;
}

// Whether the cell is one of the home release, and shows what that release does with the module.
static bool is_judged(const struct matrix *matrix, const struct matrix_cell *cell) {
  return matrix_is_at_home(matrix, cell) &&
         (cell->outcome == OUTCOME_SAME || cell->outcome == OUTCOME_COMPILES ||
          cell->outcome == OUTCOME_OTHER || cell->outcome == OUTCOME_TIMED_OUT);
}

static char *name_of_value(enum axis axis, const struct matrix_cell *cell) {
  return axis == SELECTOR ? xstrdup(cell->column->selector)
         : axis == LEVEL  ? xformat("-O%c", cell->column->level)
                          : xformat("wave%d", cell->row->wave);
}

// Whether the cell differs from one that shows the failure only on this axis.
static bool is_beside_failure(const struct matrix *matrix, enum axis axis,
                              const struct matrix_cell *cell) {
  FOR_CELLS(other, matrix) {
    bool is_beside = other->release == cell->release && other->outcome == OUTCOME_SAME;
    for (enum axis fixed = 0; is_beside && fixed < AXES; fixed++)
      is_beside = fixed == axis || agree_on_axis(fixed, cell, other);
    if (is_beside)
      return true;
  }
  return false;
}

// Adds a phrase on the selectors, the levels or the wave sizes, such as "GlobalISel only", if some
// of them never show the failure. The word "only" is for an axis whose every value was tried, and
// whose other values compile. The levels are never all tried.
static void describe_axis(const struct matrix *matrix, enum axis axis, struct list *phrases) {
  FREED_BY(list_free) struct list failing = {0}, compiling = {0}, differing = {0};
  FOR_CELLS(cell, matrix)
    if (is_judged(matrix, cell) && is_beside_failure(matrix, axis, cell))
      list_adopt_once(fails_with_value(matrix, axis, cell) ? &failing
                      : cell->outcome == OUTCOME_COMPILES  ? &compiling
                                                           : &differing,
                      name_of_value(axis, cell));
  for (size_t i = differing.count; i--;)
    if (list_contains(&compiling, differing.items[i]))
      list_remove(&differing, i);
  FREED char *fails = prose_join(&failing, "and"), *compiles = prose_join(&compiling, "or"),
             *differs = prose_join(&differing, "and");
  if (*differs)
    list_adopt(phrases, xformat("%s (another failure with %s)", fails, differs));
  else if (*compiles)
    list_adopt(phrases, axis == LEVEL ? xformat("%s but not %s", fails, compiles)
                                      : xformat("%s only", fails));
  else if (axis == SELECTOR && failing.count > 1)
    list_add(phrases, "both selectors");
}

// Returns the oldest generation of `gpus` if `direction` is 1, or the newest if it is -1, provided
// that `gpus` span several generations and all of `others` lie beyond that bound. Otherwise returns
// 0. The default GPU has no place in the order of generations.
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

// Returns a short phrase for the GPUs that show the failure. If some GPU was not tried, the phrase
// claims nothing about the others.
static char *describe_gpus(const struct matrix *matrix) {
  FREED_BY(list_free) struct list affected = {0}, unaffected = {0};
  bool is_partial = false, is_any_unjudged = false;
  FOR_CELLS(cell, matrix) {
    if (!matrix_is_at_home(matrix, cell))
      continue;
    bool fails = fails_with_value(matrix, GPU, cell);
    is_partial |= !fails && cell->outcome == OUTCOME_UNTRIED;
    is_any_unjudged |= !fails && !is_judged(matrix, cell);
    if (is_judged(matrix, cell))
      list_adopt_once(fails ? &affected : &unaffected, gpu_name(cell));
  }
  int first = generation_bound(&affected, &unaffected, /*direction=*/1),
      last = generation_bound(&affected, &unaffected, /*direction=*/-1);
  bool lists_unaffected = !is_partial && unaffected.count < affected.count;
  FREED char *names = prose_join(lists_unaffected ? &unaffected : &affected, "and");
  const char *every = is_any_unjudged ? "every GPU that could be judged" : "every GPU tried";
  return is_partial          ? xformat("at least %s", names)
         : !unaffected.count ? xstrdup(every)
         : first             ? xformat("%s from gfx%d on", every, first)
         : last              ? xformat("%s up to gfx%d", every, last)
         : lists_unaffected  ? xformat("%s but %s", every, names)
                             : xformat("on %s", names);
}

// Whether the summary's phrases would imply the failure in a cell that does not show it.
static bool has_exceptions(const struct matrix *matrix) {
  FOR_CELLS(cell, matrix) {
    bool is_implied = cell->outcome != OUTCOME_SAME && is_judged(matrix, cell);
    for (enum axis axis = 0; is_implied && axis < AXES; axis++)
      is_implied = fails_with_value(matrix, axis, cell);
    if (is_implied)
      return true;
  }
  return false;
}

// Returns the outcome of `release` in the cells where the home release shows the failure. If those
// outcomes differ, returns OUTCOME_COUNT if the same failure is among them, and otherwise
// OUTCOME_UNTRIED. `note` gets a remark if `release` shows the failure where the home release does
// not.
static enum outcome compare_release(const struct matrix *matrix,
                                    const struct matrix_release *release, struct text *note) {
  enum { MAX_NAMED_GPUS = 2 };
  enum outcome outcome = OUTCOME_NO_GPU;
  FREED_BY(list_free) struct list further_gpus = {0};
  bool fails_anywhere = false;
  FOR_CELLS(cell, matrix) {
    if (cell->release != release || cell->outcome == OUTCOME_NO_GPU ||
        cell->outcome == OUTCOME_UNTRIED)
      continue;
    enum outcome at_home = matrix_counterpart(matrix, matrix->home, cell)->outcome;
    // `outcome` is OUTCOME_NO_GPU until a cell has been compared, and OUTCOME_COUNT once two
    // differ.
    if (at_home == OUTCOME_SAME)
      outcome =
          outcome == OUTCOME_NO_GPU || outcome == cell->outcome ? cell->outcome : OUTCOME_COUNT;
    // An empty name among the further GPUs stands for a new combination of flags on a GPU that
    // fails at home too, which the GPU's name would not describe.
    if (at_home == OUTCOME_SAME && cell->outcome == OUTCOME_SAME)
      fails_anywhere = true;
    else if (cell->outcome == OUTCOME_SAME && !(at_home == OUTCOME_NO_GPU && fails_anywhere))
      list_adopt_once(&further_gpus,
                      fails_with_value(matrix, GPU, cell) ? xstrdup("") : gpu_name(cell));
  }
  FREED char *gpus = prose_join(&further_gpus, "and");
  bool is_nameable = further_gpus.count <= MAX_NAMED_GPUS && !list_contains(&further_gpus, "");
  if (outcome == OUTCOME_COUNT)
    outcome = fails_anywhere ? OUTCOME_COUNT : OUTCOME_UNTRIED;
  if (further_gpus.count && outcome != OUTCOME_COUNT)
    text_format(note, " (%s %s)", is_nameable ? gpus : "other combinations",
                outcome == OUTCOME_SAME ? "too" : "aside");
  return outcome;
}

// Returns the second half of the sentence, which groups the releases by their outcome.
// OUTCOME_COUNT and OUTCOME_UNTRIED stand for mixed outcomes here; see compare_release().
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
      {OUTCOME_NO_CODE, "gets no code from"},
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
  // A command that selects no instructions has neither selectors nor levels.
  for (enum axis axis = example->column->selector ? SELECTOR : WAVE; axis < GPU; axis++)
    describe_axis(matrix, axis, &phrases);
  list_adopt(&phrases, describe_gpus(matrix));
  FREED char *where = list_join(&phrases, ", "), *when = describe_releases(matrix);
  char *sentence = xformat("%s%s; %s.", where,
                           has_exceptions(matrix) ? " (not in every combination)" : "", when);
  if (!starts_with(sentence, "gfx"))
    *sentence = (char)toupper((unsigned char)*sentence);
  return sentence;
}
