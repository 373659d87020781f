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

// This is what a release does in the cells in which the home release shows the failure.
struct comparison {
  enum { ALL_ALIKE, FAILS_IN_PART, DIFFERS_WITHOUT_FAILURE } spread;
  // This is the outcome of all those cells if they are alike, or OUTCOME_NO_GPU if there are none.
  enum outcome outcome;
};

static struct comparison compare_with_home(const struct matrix *matrix,
                                           const struct matrix_release *release) {
  enum outcome first = OUTCOME_NO_GPU;
  bool is_mixed = false, has_failure = false;
  FOR_CELLS(cell, matrix) {
    if (cell->release != release || cell->outcome == OUTCOME_NO_GPU ||
        cell->outcome == OUTCOME_UNTRIED ||
        matrix_counterpart(matrix, matrix->home, cell)->outcome != OUTCOME_SAME)
      continue;
    if (first == OUTCOME_NO_GPU)
      first = cell->outcome;
    is_mixed |= cell->outcome != first;
    has_failure |= cell->outcome == OUTCOME_SAME;
  }
  return is_mixed
             ? (struct comparison){.spread = has_failure ? FAILS_IN_PART : DIFFERS_WITHOUT_FAILURE}
             : (struct comparison){ALL_ALIKE, first};
}

// Returns the name of the release, with a remark if it shows the failure where the home release
// does not. `fails_alike` says that it also shows the failure wherever the home release does. It is
// then no news that it fails on GPUs that the home release does not know.
static char *name_with_further_failures(const struct matrix *matrix,
                                        const struct matrix_release *release, bool fails_alike) {
  enum { MAX_NAMED_GPUS = 2 };
  FREED_BY(list_free) struct list gpus = {0};
  bool has_further_flags = false; // It fails under more flags on a GPU that fails at home too.
  FOR_CELLS(cell, matrix) {
    if (cell->release != release || cell->outcome != OUTCOME_SAME)
      continue;
    enum outcome at_home = matrix_counterpart(matrix, matrix->home, cell)->outcome;
    if (at_home == OUTCOME_SAME || (at_home == OUTCOME_NO_GPU && fails_alike))
      continue;
    if (fails_with_value(matrix, GPU, cell))
      has_further_flags = true;
    else
      list_adopt_once(&gpus, gpu_name(cell));
  }
  if (!gpus.count && !has_further_flags)
    return xstrdup(release->name);
  FREED char *names = prose_join(&gpus, "and");
  bool is_nameable = gpus.count <= MAX_NAMED_GPUS && !has_further_flags;
  const char *where = is_nameable ? names : "other combinations";
  return fails_alike
             ? xformat("%s (%s too)", release->name, where)
             : xformat("%s (but fails %s %s)", release->name, is_nameable ? "on" : "in", where);
}

// Returns the second half of the sentence, which groups the releases by how they compare.
static char *describe_releases(const struct matrix *matrix) {
  static const struct {
    struct comparison comparison;
    const char *words;
  } clauses[] = {
      {{ALL_ALIKE, OUTCOME_SAME}, "fails on LLVM"},
      {{.spread = FAILS_IN_PART}, "in part on"},
      {{ALL_ALIKE, OUTCOME_COMPILES}, "compiles on"},
      {{ALL_ALIKE, OUTCOME_OTHER}, "fails in another way on"},
      {{.spread = DIFFERS_WITHOUT_FAILURE}, "does not fail like this on"},
      {{ALL_ALIKE, OUTCOME_TIMED_OUT}, "hangs on"},
      {{ALL_ALIKE, OUTCOME_NO_CODE}, "gets no code from"},
      {{ALL_ALIKE, OUTCOME_UNREADABLE}, "cannot be read by"},
      {{ALL_ALIKE, OUTCOME_BAD_FLAG}, "needs a flag unknown to"},
      {{ALL_ALIKE, OUTCOME_NO_GPU}, "needs a GPU unknown to"},
  };
  FREED_BY(list_free) struct list parts = {0};
  for (size_t i = 0; i < COUNT_OF(clauses); i++) {
    struct comparison wanted = clauses[i].comparison;
    bool fails_alike = wanted.spread == ALL_ALIKE && wanted.outcome == OUTCOME_SAME;
    struct list names = {0};
    FOR_ITEMS(release, matrix->releases) {
      struct comparison found = compare_with_home(matrix, release);
      if (found.spread == wanted.spread && found.outcome == wanted.outcome)
        list_adopt(&names, found.spread == FAILS_IN_PART
                               ? xstrdup(release->name)
                               : name_with_further_failures(matrix, release, fails_alike));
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
