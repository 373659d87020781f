#include "analysis/matrix_history.h"

// Whether the release compiles the module under the user's command, and shows the failure under no
// other flags for the user's GPU. The answer is no if the home release (see matrix.h) is a program
// of the user's, which has no place in the order of releases.
static bool compiles_own_command(const struct matrix *matrix,
                                 const struct matrix_release *release) {
  bool compiles = false;
  FOR_CELLS(cell, matrix) {
    if (!matrix_is_at_home(matrix, cell) || !cell->row->is_own)
      continue;
    enum outcome outcome = matrix_counterpart(matrix, release, cell)->outcome;
    if (outcome == OUTCOME_SAME) // The release still has the bug, even if some flags hide it.
      return false;
    compiles |=
        cell->column->is_own && cell->outcome == OUTCOME_SAME && outcome == OUTCOME_COMPILES;
  }
  return compiles && !matrix->home->is_users_build;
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
  // The user's programs come last in the matrix, but are no releases.
  while (newest->is_users_build && newest > matrix->releases.items)
    newest--;
  return compiles_own_command(matrix, newest) ? newest : NULL;
}
