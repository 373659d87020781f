// Where a module fails: LLVM release x GPU and wave size x selector and optimization level.
#pragma once

#include "report/probe.h"

struct matrix_release {
  struct probe probe;
  const struct engine *engine; // NULL for a binary of the user's
  char *name;                  // "19", or more where that is ambiguous
  int number;                  // 19; 0 if the user's binary does not say
  struct list gpus;
};

struct matrix_row {
  char *gpu; // "" for none
  int wave;
  bool is_own; // as in the matrix's own command
};

struct matrix_column {
  const char *selector; // "SelectionDAG" or "GlobalISel"; NULL for opt and MIR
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
  char *refusal; // why the module or a flag was refused; or NULL
};

struct matrix {
  ARRAY(struct matrix_release) releases; // oldest first, then the user's binaries
  ARRAY(struct matrix_row) rows;
  ARRAY(struct matrix_column) columns;
  struct matrix_cell *cells; // by release, then row, then column
  size_t cell_count;
  // The release that was asked about; without a known failure, the one that shows it most. NULL if
  // no cell shows the failure.
  const struct matrix_release *home;
  struct command command;  // what each cell's flags start from
  bool removed_attributes; // functions had a GPU or features of their own
};

#define FOR_CELLS(name, matrix)                            \
  for (const struct matrix_cell *(name) = (matrix)->cells; \
       (name) < (matrix)->cells + (matrix)->cell_count; (name)++)

// Lets every release load while the caller does something else.
void matrix_prepare(struct engines *engines);
// `command` names the triple. If the probe knows no failure, the commonest of those that satisfy
// the user's conditions counts as "the same".
void matrix_run(const struct probe *probe, const struct command *command, const char *module,
                struct matrix *matrix);
void matrix_free(struct matrix *matrix);

struct matrix_cell *matrix_cell(const struct matrix *matrix, size_t release, size_t row,
                                size_t column);
// The same row and column in another release.
const struct matrix_cell *matrix_counterpart(const struct matrix *matrix,
                                             const struct matrix_release *release,
                                             const struct matrix_cell *cell);
// The caller frees it.
struct command matrix_command(const struct matrix *matrix, const struct matrix_cell *cell);
// The best place to see the failure: the home release, and the plainest flags. Or NULL.
const struct matrix_cell *matrix_example(const struct matrix *matrix);
