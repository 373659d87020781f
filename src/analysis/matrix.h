// The matrix shows where a module fails. It has a table for each LLVM release, with a row for each
// GPU and wave size, and a column for each instruction selector and optimization level.
#pragma once

#include "analysis/probe.h"

struct matrix_release {
  struct probe probe;
  const struct toolchain *toolchain; // A release, or a program of the user's.
  char *name;                        // The name is "19", or a longer one where that is ambiguous.
  int number;                        // The major version, or 0 if the user's program does not say.
  bool is_users_build;               // The toolchain has no place in the order of releases.
  struct list gpus;
};

struct matrix_row {
  char *gpu; // The GPU's name, or "" for none.
  int wave;
  bool is_own; // The row has the GPU and the wave size of the matrix's own command.
};

struct matrix_column {
  const char *selector; // This is "SelectionDAG" or "GlobalISel", or NULL for opt and MIR.
  char level;
  bool is_own;
};

struct matrix_cell {
  const struct matrix_release *release;
  const struct matrix_row *row;
  const struct matrix_column *column;
  enum outcome outcome;
  bool has_failure, is_as_asked;
  struct failure failure;
  char *refusal; // This says why the module or a flag was refused, or is NULL.
};

struct matrix {
  // The releases come oldest first, and the user's programs follow them.
  ARRAY(struct matrix_release) releases;
  ARRAY(struct matrix_row) rows;
  ARRAY(struct matrix_column) columns;
  struct matrix_cell *cells; // The cells are ordered by release, then by row, then by column.
  size_t cell_count;
  // The home release is the one that the probe uses, if the probe's failure shows there. Otherwise
  // it is the release that shows the failure in most cells. This is NULL if no cell shows the
  // failure.
  const struct matrix_release *home;
  struct command command;  // The command from which each cell's flags are derived.
  bool removed_attributes; // Functions had a GPU or features of their own, which were removed.
};

#define FOR_CELLS(name, matrix)                            \
  for (const struct matrix_cell *(name) = (matrix)->cells; \
       (name) < (matrix)->cells + (matrix)->cell_count; (name)++)

// Lets every release load while the caller does something else.
void matrix_prepare(struct toolchains *toolchains);
// Compiles the module in every cell. `command` must name the triple. If the probe knows no failure,
// the commonest failure that satisfies the user's conditions counts as OUTCOME_SAME.
void matrix_run(const struct probe *probe, const struct command *command, const char *module,
                struct matrix *matrix);
void matrix_free(struct matrix *matrix);

struct matrix_cell *matrix_cell(const struct matrix *matrix, size_t release, size_t row,
                                size_t column);
// Whether the cell belongs to the home release, and that release knows the cell's GPU.
bool matrix_is_at_home(const struct matrix *matrix, const struct matrix_cell *cell);
// Returns the cell with the same row and column in another release.
const struct matrix_cell *matrix_counterpart(const struct matrix *matrix,
                                             const struct matrix_release *release,
                                             const struct matrix_cell *cell);
// Returns the command that the cell runs. The caller frees it.
struct command matrix_command(const struct matrix *matrix, const struct matrix_cell *cell);
// Returns the best cell in which to show the failure: the one of the home release with the plainest
// flags. Returns NULL if no cell shows the failure.
const struct matrix_cell *matrix_example(const struct matrix *matrix);
