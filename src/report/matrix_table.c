#include "report/matrix_table.h"

#include "report/json_values.h"
#include "report/matrix_summary.h"
#include "syntax/gpus.h"
#include "syntax/prose.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OTHER_FAILURES = 5 };

static const char *const cell_words[OUTCOME_COUNT] = {
    [OUTCOME_UNTRIED] = "not tried",      [OUTCOME_SAME] = "same failure",
    [OUTCOME_OTHER] = "another failure",  [OUTCOME_COMPILES] = "compiles",
    [OUTCOME_UNREADABLE] = "cannot read", [OUTCOME_BAD_FLAG] = "unknown flag",
    [OUTCOME_TIMED_OUT] = "hangs",        [OUTCOME_NO_CODE] = "writes no code",
};

// A style says how to escape words, how to quote code, and which marks stress the cells that show
// the same failure.
struct table_style {
  char *(*words)(const char *bytes), *(*code)(const char *bytes);
  const char *stress;
};

const struct table_style table_in_markdown = {prose_escape, prose_code, "**"},
                         table_in_terminal = {xstrdup, xstrdup, ""};

// A grid holds the table's fields line by line, with `width` fields on each line.
struct grid {
  struct list fields;
  size_t width;
  const struct table_style *style;
};

static bool rows_agree(const struct matrix *matrix, size_t release, size_t one, size_t other) {
  for (size_t i = 0; i < matrix->columns.count; i++)
    if (matrix_cell(matrix, release, one, i)->outcome !=
        matrix_cell(matrix, release, other, i)->outcome)
      return false;
  return true;
}

static char *row_name(const struct matrix_row *row, bool with_wave) {
  return with_wave && gpu_has_two_waves(row->gpu) ? xformat("%s wave%d", row->gpu, row->wave)
                                                  : xstrdup(*row->gpu ? row->gpu : "default");
}

static bool release_knows_gpu(const struct matrix *matrix, size_t release, size_t row) {
  return matrix_cell(matrix, release, row, 0)->outcome != OUTCOME_NO_GPU;
}

// Returns the row of the same GPU with the other wave size, or `row` itself if the GPU has only
// one.
static size_t other_wave_row(const struct matrix *matrix, size_t row) {
  const struct matrix_row *at = &matrix->rows.items[row];
  return !gpu_has_two_waves(at->gpu) ? row : at->wave == 32 ? row + 1 : row - 1;
}

// Adds a run of neighbouring GPUs to `names`, as a range if the run is long enough, and empties the
// run.
static void flush_gpu_range(struct list *run, bool reaches_newest, struct list *names) {
  enum { LEAST_SHORTENED = 3 };
  if (run->count < LEAST_SHORTENED || !gpu_generation(run->items[0]))
    list_add_all(names, run);
  else if (reaches_newest)
    list_adopt(names, xformat("%s and later", run->items[0]));
  else
    list_adopt(names, xformat("%s to %s", run->items[0], run->items[run->count - 1]));
  list_free(run);
}

// Returns the names of the GPUs whose outcomes equal those of row `first`, or NULL if an earlier
// row stands for them.
static char *name_group(const struct matrix *matrix, size_t release, size_t first) {
  FREED_BY(list_free) struct list names = {0}, run = {0};
  bool is_all = true, is_first = true;
  for (size_t i = 0; i < matrix->rows.count; i++) {
    if (!release_knows_gpu(matrix, release, i))
      continue;
    bool agrees = rows_agree(matrix, release, first, i);
    is_all &= agrees;
    is_first &= !agrees || i >= first;
    // A GPU joins a range only if both its wave sizes agree. Otherwise it is named with its wave
    // size.
    if (agrees && rows_agree(matrix, release, i, other_wave_row(matrix, i))) {
      list_adopt_once(&run, row_name(&matrix->rows.items[i], /*with_wave=*/false));
      continue;
    }
    flush_gpu_range(&run, /*reaches_newest=*/false, &names);
    if (agrees)
      list_adopt(&names, row_name(&matrix->rows.items[i], /*with_wave=*/true));
  }
  flush_gpu_range(&run, /*reaches_newest=*/true, &names);
  return !is_first ? NULL : is_all ? xstrdup("all") : list_join(&names, ", ");
}

// Merges the lines of the last release, which begin at field `start`, into those that begin at
// field `previous`, if only their releases differ. Returns whether they were merged.
static bool fold_release(struct grid *grid, size_t previous, size_t start) {
  char **fields = grid->fields.items;
  size_t length = grid->fields.count - start;
  bool is_equal = start - previous == length;
  for (size_t i = 0; is_equal && i < length; i++)
    is_equal = i % grid->width == 0 || strcmp(fields[previous + i], fields[start + i]) == 0;
  for (size_t i = 0; is_equal && i < length; i += grid->width)
    replace_string(&fields[previous + i],
                   xformat("%s, %s", fields[previous + i], fields[start + i]));
  while (is_equal && grid->fields.count > start)
    list_remove(&grid->fields, grid->fields.count - 1);
  return is_equal;
}

static void add_cell(struct grid *grid, const struct matrix_cell *cell) {
  const char *stress = cell->outcome == OUTCOME_SAME ? grid->style->stress : "";
  list_adopt(&grid->fields, xformat("%s%s%s", stress, cell_words[cell->outcome], stress));
}

// Returns the table's fields: a heading, and for each release one line for each group of GPUs with
// equal outcomes. Neighbouring releases with equal lines share them.
static struct grid fill_grid(const struct matrix *matrix, const struct table_style *style) {
  struct grid grid = {.width = matrix->columns.count + 2, .style = style};
  list_add(&grid.fields, "LLVM");
  list_add(&grid.fields, "GPU");
  for (size_t i = 0; i < matrix->columns.count; i++) {
    const struct matrix_column *column = &matrix->columns.items[i];
    list_adopt(&grid.fields, column->selector ? xformat("%s -O%c", column->selector, column->level)
                                              : xstrdup(command_tool(&matrix->command)));
  }
  for (size_t release = 0, previous = 0; release < matrix->releases.count; release++) {
    size_t start = grid.fields.count;
    for (size_t row = 0; row < matrix->rows.count; row++) {
      FREED char *gpus =
          release_knows_gpu(matrix, release, row) ? name_group(matrix, release, row) : NULL;
      if (!gpus)
        continue;
      list_add(&grid.fields, matrix->releases.items[release].name);
      list_adopt(&grid.fields, style->words(gpus));
      for (size_t i = 0; i < matrix->columns.count; i++)
        add_cell(&grid, matrix_cell(matrix, release, row, i));
    }
    if (!fold_release(&grid, previous, start))
      previous = start;
  }
  return grid;
}

// Appends the grid as a Markdown table with padded columns, and with a rule under its first line.
static void append_grid(struct text *text, const struct grid *grid) {
  FREED size_t *widths = xcalloc(grid->width, sizeof *widths);
  for (size_t i = 0; i < grid->fields.count; i++) {
    size_t length = strlen(grid->fields.items[i]);
    if (length > widths[i % grid->width])
      widths[i % grid->width] = length;
  }
  for (size_t i = 0; i < grid->fields.count; i++) {
    text_format(text, "| %-*s %s", (int)widths[i % grid->width], grid->fields.items[i],
                (i + 1) % grid->width ? "" : "|\n");
    for (size_t rule = 0; i + 1 == grid->width && rule < grid->width; rule++) {
      text_add(text, "|");
      memset(text_extend(text, widths[rule] + 2), '-', widths[rule] + 2);
      text_add(text, rule + 1 < grid->width ? "" : "|\n");
    }
  }
}

// Appends the list of all GPUs that were tried, which the table's ranges and "all" do not spell
// out.
static void append_gpus(struct text *text, const struct matrix *matrix,
                        const struct table_style *style) {
  FREED_BY(list_free) struct list gpus = {0};
  bool has_waves = false;
  for (size_t i = 0; i < matrix->rows.count; i++) {
    list_adopt_once(&gpus, row_name(&matrix->rows.items[i], /*with_wave=*/false));
    has_waves |= gpu_has_two_waves(matrix->rows.items[i].gpu);
  }
  FREED char *joined = list_join(&gpus, ", "), *names = style->words(joined);
  text_format(text, "\nGPUs tried, on each release that knows them: %s.%s\n", names,
              has_waves ? " Both wave sizes were tried where both exist." : "");
  if (matrix->removed_attributes)
    text_add(text, "The \"target-cpu\" and \"target-features\" attributes were removed for this "
                   "table, so that each row's GPU applies.\n");
}

// Appends, once for each release that refuses the module or a flag, the reason that it gives.
static void append_refusals(struct text *text, const struct matrix *matrix,
                            const struct table_style *style) {
  const struct matrix_release *done = NULL;
  FOR_CELLS(cell, matrix) {
    if (!cell->refusal || cell->release == done)
      continue;
    FREED char *plain = prose_without_paths(cell->refusal), *why = style->code(plain);
    text_format(text, "%s- LLVM %s refuses %s: %s\n", done ? "" : "\n", cell->release->name,
                cell->outcome == OUTCOME_BAD_FLAG ? "a flag" : "the module", why);
    done = cell->release;
  }
}

static void append_other_failure(struct text *text, const struct matrix_cell *cell,
                                 const char *plain, const struct table_style *style) {
  FREED char *title = style->code(plain);
  FREED char *row = row_name(cell->row, /*with_wave=*/true), *gpu = style->words(row);
  text_format(text, "- %s (LLVM %s, %s", title, cell->release->name, gpu);
  if (cell->column->selector)
    text_format(text, ", %s -O%c", cell->column->selector, cell->column->level);
  text_add(text, ")\n");
}

// Lists the other failures in the matrix. Those on the user's GPU come first, and those of newer
// releases before older ones, as they may not be fixed yet.
static void append_other_failures(struct text *text, const struct matrix *matrix,
                                  const struct table_style *style) {
  FREED_BY(list_free) struct list seen = {0};
  size_t releases = matrix->releases.count;
  // The releases are walked twice from the last to the first: for the user's own row, and then for
  // the other rows.
  for (size_t round = 2 * releases; round--;) {
    FOR_CELLS(cell, matrix) {
      if (cell->release != &matrix->releases.items[round % releases] ||
          cell->row->is_own != (round >= releases) || cell->outcome != OUTCOME_OTHER ||
          !list_adopt_once(&seen, prose_without_paths(cell->failure.title)))
        continue;
      if (seen.count == 1)
        text_add(text, "\nOther failures, each with one place where it shows:\n\n");
      if (seen.count <= MAX_OTHER_FAILURES)
        append_other_failure(text, cell, seen.items[seen.count - 1], style);
    }
  }
  if (seen.count > MAX_OTHER_FAILURES)
    text_format(text, "- and %zu more\n", seen.count - MAX_OTHER_FAILURES);
}

char *matrix_table(const struct matrix *matrix, const struct table_style *style) {
  struct text text = {0};
  FREED char *plain = matrix_summary(matrix), *sentence = style->words(plain);
  text_format(&text, "%s\n\n", sentence);
  struct grid grid = fill_grid(matrix, style);
  append_grid(&text, &grid);
  append_gpus(&text, matrix, style);
  append_refusals(&text, matrix, style);
  append_other_failures(&text, matrix, style);
  list_free(&grid.fields);
  return text_take(&text);
}

static json_t *json_of_cell(const struct matrix *matrix, const struct matrix_cell *cell) {
  const struct toolchain *toolchain = cell->release->toolchain;
  FREED_BY(command_free) struct command command = matrix_command(matrix, cell);
  // The user's own program goes by its name in the matrix, as a release may have the same version.
  json_t *json = json_pack("{ss so si ss so}", "llvm",
                           cell->release->is_users_build ? cell->release->name : toolchain->name,
                           "gpu", json_of_bytes(cell->row->gpu), "wave", cell->row->wave, "outcome",
                           outcome_name(cell->outcome), "command", json_of_command(&command));
  if (cell->column->selector)
    json_object_update_new(json, json_pack("{ss si}", "selector", cell->column->selector, "level",
                                           cell->column->level - '0'));
  if (cell->has_failure)
    json_object_set_new(json, "signature", json_of_bytes(cell->failure.signature));
  return json;
}

json_t *matrix_json(const struct matrix *matrix) {
  json_t *cells = json_array();
  FOR_CELLS(cell, matrix)
    if (cell->outcome != OUTCOME_NO_GPU)
      json_array_append_new(cells, json_of_cell(matrix, cell));
  FREED char *sentence = matrix_summary(matrix);
  return json_pack("{so sb so}", "summary", json_of_bytes(sentence), "removed_attributes",
                   matrix->removed_attributes, "cells", cells);
}
