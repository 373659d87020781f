#include "report/matrix_table.h"

#include "report/matrix_gpus.h"
#include "report/matrix_summary.h"
#include "report/prose.h"
#include "report/result_json.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OTHER_FAILURES = 5 };

static const char *const cell_words[OUTCOME_COUNT] = {
    [OUTCOME_UNTRIED] = "not tried",      [OUTCOME_SAME] = "same failure",
    [OUTCOME_OTHER] = "another failure",  [OUTCOME_COMPILES] = "compiles",
    [OUTCOME_UNREADABLE] = "cannot read", [OUTCOME_BAD_FLAG] = "unknown flag",
    [OUTCOME_TIMED_OUT] = "hangs",
};

// How words, quoted text and the cells that matter are written.
struct table_style {
  char *(*words)(const char *bytes), *(*code)(const char *bytes);
  const char *stress;
};

const struct table_style table_in_markdown = {prose_escape, prose_code, "**"},
                         table_in_terminal = {xstrdup, xstrdup, ""};

// The table's fields, line by line.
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

static bool is_known(const struct matrix *matrix, size_t release, size_t row) {
  return matrix_cell(matrix, release, row, 0)->outcome != OUTCOME_NO_GPU;
}

// The other wave size of the same GPU; the row itself if it has only one.
static size_t twin_of(const struct matrix *matrix, size_t row) {
  const struct matrix_row *at = &matrix->rows.items[row];
  return !gpu_has_two_waves(at->gpu) ? row : at->wave == 32 ? row + 1 : row - 1;
}

// Ends a run of neighbouring GPUs.
static void name_run(struct list *run, bool reaches_newest, struct list *names) {
  enum { LEAST_SHORTENED = 3 };
  if (run->count < LEAST_SHORTENED || !gpu_generation(run->items[0]))
    list_add_all(names, run);
  else if (reaches_newest)
    list_adopt(names, xformat("%s and later", run->items[0]));
  else
    list_adopt(names, xformat("%s to %s", run->items[0], run->items[run->count - 1]));
  list_free(run);
}

// The GPUs that agree with row `first`; NULL if an earlier row stands for them.
static char *name_group(const struct matrix *matrix, size_t release, size_t first) {
  FREED_BY(list_free) struct list names = {0}, run = {0};
  bool is_all = true, is_first = true;
  for (size_t i = 0; i < matrix->rows.count; i++) {
    if (!is_known(matrix, release, i))
      continue;
    bool agrees = rows_agree(matrix, release, first, i);
    is_all &= agrees;
    is_first &= !agrees || i >= first;
    if (agrees && rows_agree(matrix, release, i, twin_of(matrix, i))) {
      list_adopt_once(&run, row_name(&matrix->rows.items[i], /*with_wave=*/false));
      continue;
    }
    name_run(&run, /*reaches_newest=*/false, &names);
    if (agrees)
      list_adopt(&names, row_name(&matrix->rows.items[i], /*with_wave=*/true));
  }
  name_run(&run, /*reaches_newest=*/true, &names);
  return !is_first ? NULL : is_all ? xstrdup("all") : list_join(&names, ", ");
}

// Folds the fields from `start` on into those from `previous` on, if only their releases differ.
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
      FREED char *gpus = is_known(matrix, release, row) ? name_group(matrix, release, row) : NULL;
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

// The user's GPU comes first, and newer releases, whose failures may still be open.
static void append_other_failures(struct text *text, const struct matrix *matrix,
                                  const struct table_style *style) {
  FREED_BY(list_free) struct list seen = {0};
  size_t releases = matrix->releases.count;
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
  const struct engine *engine = cell->release->engine;
  FREED_BY(command_free) struct command command = matrix_command(matrix, cell);
  json_t *json = json_pack("{ss so si ss so}", "llvm", engine ? engine->name : cell->release->name,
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
