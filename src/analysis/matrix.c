#include "analysis/matrix.h"

#include "format/formats.h"
#include "process/thread_pool.h"
#include "syntax/command_flags.h"
#include "syntax/gpus.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"
#include "toolchain/release.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// One column of one release may spend this much time on tests that never end. The rest of the
// column then stays untried.
static const double hang_allowance_seconds = 3;

struct sweep {
  struct matrix *matrix;
  const char *module;
};

struct matrix_cell *matrix_cell(const struct matrix *matrix, size_t release, size_t row,
                                size_t column) {
  return &matrix->cells[(release * matrix->rows.count + row) * matrix->columns.count + column];
}

const struct matrix_cell *matrix_counterpart(const struct matrix *matrix,
                                             const struct matrix_release *release,
                                             const struct matrix_cell *cell) {
  return cell + (release - cell->release) * (ptrdiff_t)(matrix->rows.count * matrix->columns.count);
}

bool matrix_is_at_home(const struct matrix *matrix, const struct matrix_cell *cell) {
  return cell->release == matrix->home && cell->outcome != OUTCOME_NO_GPU;
}

void matrix_prepare(struct toolchains *toolchains) {
  FOR_ITEMS(release, *toolchains) {
    // Every release will compile many cells, so it keeps a server warm for them.
    release_expect_many_modules(*release);
    release_start_loading(*release);
  }
}

// Adds a release or a build of the user's to the matrix, and takes ownership of `name`.
static void add_release(struct matrix *matrix, const struct probe *probe,
                        struct toolchain *toolchain, char *name, bool is_users_build) {
  struct matrix_release release = {*probe,         toolchain, name, toolchain->release,
                                   is_users_build, {0}};
  release.probe.tester.setup.toolchain = toolchain;
  ARRAY_PUSH(matrix->releases, release);
}

// Adds the installed releases, oldest first, then the programs of --also, and last the user's own
// program if that is what has failed.
static void add_releases(struct matrix *matrix, const struct probe *probe) {
  const struct compiler_choice *compilers = probe->baseline->compilers;
  FREED_ITEMS struct releases all = toolchains_oldest_first(compilers->toolchains);
  struct toolchain *own = probe->tester.setup.toolchain;
  bool lacks_own = own->program;
  FOR_ITEMS(item, all) {
    struct toolchain *release = *item;
    // The user's program stands for its library, unless configure has found that library as a
    // release anyway.
    if (!release_is_usable(release) ||
        (compilers->program && release == compilers->program->library && !release->is_built_for))
      continue;
    size_t same_major_count = 0;
    FOR_ITEMS(other, all)
      same_major_count += (*other)->release == release->release;
    add_release(matrix, probe, release,
                same_major_count > 1 ? xstrdup(release->name) : xformat("%d", release->release),
                /*is_users_build=*/false);
    lacks_own &= release != own;
  }
  for (size_t i = 0; i < compilers->also.count; i++) {
    struct toolchain *other = compilers->also.items[i];
    add_release(matrix, probe, other, xformat("%s (other build %zu)", other->version, i + 1),
                /*is_users_build=*/true);
  }
  if (lacks_own)
    add_release(matrix, probe, own, xformat("%s (own build)", own->version),
                /*is_users_build=*/true);
}

static void list_gpus(void *context, size_t index) {
  struct matrix *matrix = context;
  struct matrix_release *release = &matrix->releases.items[index];
  const char *triple =
      triple_is_r600(flags_get(&matrix->command.flags, "mtriple")) ? "r600--" : "amdgcn--";
  toolchain_list_gpus(release->probe.tester.setup.toolchain, matrix->command.tool, triple,
                      &release->gpus);
}

// Adds a row for the command's own GPU and for the GPUs that stand for all others. A GPU that runs
// both wave sizes gets a second row for wave64.
static void add_rows(struct matrix *matrix) {
  FREED char *own = target_flags_gpu(&matrix->command.flags);
  FREED_BY(list_free) struct list gpus = {0};
  list_add(&gpus, own);
  for (size_t i = 0; i < matrix->releases.count; i++)
    gpus_choose(&matrix->releases.items[i].gpus, &gpus);
  gpus_sort(&gpus);
  FREED_BY(list_free) struct list features = {0};
  flags_list_features(&matrix->command.flags, &features);
  for (size_t i = 0; i < gpus.count; i++) {
    const char *gpu = gpus.items[i];
    bool is_own = strcmp(gpu, own) == 0;
    bool has_two_waves = gpu_has_two_waves(gpu),
         own_is_wave64 = list_contains(&features, "+wavefrontsize64");
    ARRAY_PUSH(matrix->rows, (struct matrix_row){xstrdup(gpu), gpu_default_wave(gpu),
                                                 is_own && !(has_two_waves && own_is_wave64)});
    if (has_two_waves)
      ARRAY_PUSH(matrix->rows, (struct matrix_row){xstrdup(gpu), 64, is_own && own_is_wave64});
  }
}

// Adds a column for each selector at -O0, at -O2 and at the command's own level. A command that
// selects no instructions gets one column. R600 has no GlobalISel.
static void add_columns(struct matrix *matrix) {
  static const char *const selectors[] = {"SelectionDAG", "GlobalISel"};
  const struct list *flags = &matrix->command.flags;
  if (!command_selects_instructions(&matrix->command)) {
    ARRAY_PUSH(matrix->columns, (struct matrix_column){.is_own = true});
    return;
  }
  const char *own_level = flags_get(flags, "O") ? flags_get(flags, "O") : "2";
  size_t own_selector = flags_enabled(flags, "global-isel");
  bool has_global_isel = own_selector || !triple_is_r600(flags_get(flags, "mtriple"));
  for (size_t i = 0; i <= has_global_isel; i++)
    for (const char *level = "0123"; *level; level++)
      if (*level == '0' || *level == '2' || *level == *own_level)
        ARRAY_PUSH(matrix->columns,
                   (struct matrix_column){selectors[i], *level,
                                          i == own_selector && *level == *own_level});
}

// Makes the flags ask for the row's wave size. The command's own row keeps the user's features.
static void set_wave(struct list *flags, const struct matrix_row *row) {
  if (row->is_own)
    return;
  FREED_BY(list_free) struct list features = {0};
  flags_list_features(flags, &features);
  for (size_t i = features.count; i--;)
    if (strstr(features.items[i], "wavefrontsize"))
      list_remove(&features, i);
  if (row->wave != gpu_default_wave(row->gpu))
    list_add(&features, "+wavefrontsize64");
  flags_set_features(flags, &features);
}

struct command matrix_command(const struct matrix *matrix, const struct matrix_cell *cell) {
  struct command command = {.tool = matrix->command.tool, .form = matrix->command.form};
  struct list *flags = &command.flags;
  list_add_all(flags, &matrix->command.flags);
  target_flags_set_gpu(flags, cell->row->gpu, cell->release->number);
  set_wave(flags, cell->row);
  if (!cell->column->selector)
    return command;
  flags_remove(flags, "O");
  flags_remove(flags, "global-isel");
  // -O2 and SelectionDAG are llc's defaults, and need no flag.
  if (cell->column->level != '2')
    list_adopt(flags, xformat("-O%c", cell->column->level));
  if (*cell->column->selector == 'G')
    list_add(flags, "-global-isel");
  return command;
}

// Returns the first line of the reason why LLVM has refused the module or a flag, without its
// position.
static char *describe_refusal(const struct problem *problem, int release) {
  if (problem_is_opaque_pointers(problem, release))
    return xstrdup("opaque pointers are not supported");
  static const char *const leads[] = {"error: ", "warning: "};
  const char *start = problem->text, *end = strchrnul(start, '\n');
  for (size_t i = 0; i < COUNT_OF(leads); i++)
    for (const char *lead; (lead = strstr(start, leads[i])) && lead < end;)
      start = lead + strlen(leads[i]);
  return xstrndup(start, (size_t)(end - start));
}

// Compiles the module for one cell. A release that does not know one of the module's intrinsics
// counts as unable to read it, and any failure that follows from that is ignored.
static void run_cell(const struct sweep *sweep, struct matrix_cell *cell) {
  FREED_BY(command_free) struct command command = matrix_command(sweep->matrix, cell);
  FREED_BY(test_free) struct test test = {0};
  cell->outcome = probe_run(&cell->release->probe, &command, sweep->module, &test);
  cell->has_failure = test.compilation.has_failure && cell->outcome != OUTCOME_UNREADABLE;
  cell->is_as_asked = test.verdict == VERDICT_INTERESTING && cell->has_failure;
  cell->failure = failure_copy(&test.compilation.failure);
  if (test.verdict == VERDICT_INVALID)
    cell->refusal = describe_refusal(&test.compilation.problem, cell->release->number);
  else if (cell->outcome == OUTCOME_UNREADABLE)
    cell->refusal = xformat("it does not know %s", test.compilation.unknown_intrinsics);
}

static bool knows_gpu(const struct matrix_cell *cell) {
  // A wrapper script may list nothing, but it has compiled for the user's GPU.
  return !*cell->row->gpu || list_contains(&cell->release->gpus, cell->row->gpu) ||
         (cell->row->is_own && cell->release->toolchain->program);
}

// Runs one column of one release, starting at the command's own row. One thread runs the whole
// column, so the cells that it skips do not depend on timing.
static void run_column(void *context, size_t index) {
  const struct sweep *sweep = context;
  const struct matrix *matrix = sweep->matrix;
  size_t release = index % matrix->releases.count, column = index / matrix->releases.count, own = 0;
  while (!matrix->rows.items[own].is_own)
    own++;
  double hung_seconds = 0;
  bool is_unreadable = false;
  for (size_t i = 0; i < matrix->rows.count; i++) {
    struct matrix_cell *cell = matrix_cell(matrix, release, (own + i) % matrix->rows.count, column);
    if (!knows_gpu(cell))
      cell->outcome = OUTCOME_NO_GPU;
    else if (is_unreadable)
      cell->outcome = OUTCOME_UNREADABLE;
    else if (hung_seconds < hang_allowance_seconds)
      run_cell(sweep, cell);
    // Selected instructions may be invalid for one GPU alone.
    is_unreadable |= cell->outcome == OUTCOME_UNREADABLE &&
                     (!i || !command_form(&matrix->command)->is_after_selection);
    if (cell->has_failure && cell->failure.kind == FAILURE_HANG)
      hung_seconds += cell->release->probe.tester.setup.run.budget.seconds;
  }
}

// Marks the cells that have the commonest of the wanted failures as OUTCOME_SAME.
static void adopt_commonest_failure(struct matrix *matrix) {
  const struct failure *commonest = NULL;
  size_t most = 0;
  FOR_CELLS(cell, matrix) {
    size_t count = 0;
    FOR_CELLS(other, matrix)
      count +=
          cell->is_as_asked && other->is_as_asked && failure_alike(&cell->failure, &other->failure);
    if (count > most) {
      most = count;
      commonest = &cell->failure;
    }
  }
  for (size_t i = 0; commonest && i < matrix->cell_count; i++)
    if (matrix->cells[i].is_as_asked && failure_alike(commonest, &matrix->cells[i].failure))
      matrix->cells[i].outcome = OUTCOME_SAME;
}

// Sets the matrix's home release. The probe's own toolchain outranks any count of cells, and the
// later release wins a tie.
static void choose_home(struct matrix *matrix, const struct probe *asked) {
  size_t most = 0;
  for (size_t i = 0; i < matrix->releases.count; i++) {
    const struct matrix_release *release = &matrix->releases.items[i];
    size_t count = 0;
    FOR_CELLS(cell, matrix)
      count += cell->release == release && cell->outcome == OUTCOME_SAME;
    if (count && asked->failure && release->toolchain == asked->tester.setup.toolchain)
      count = SIZE_MAX;
    if (count && count >= most) {
      most = count;
      matrix->home = release;
    }
  }
}

void matrix_run(const struct probe *probe, const struct command *command, const char *module,
                struct matrix *matrix) {
  FREED_BY(stripped_module_free)
  struct stripped_module stripped = format_of(command)->strip_target(module);
  *matrix = (struct matrix){.removed_attributes = stripped.had_attributes};
  matrix->command = command_copy(command);
  size_t jobs = probe->baseline->jobs;
  add_releases(matrix, probe);
  pool_for_each(jobs, matrix->releases.count, list_gpus, matrix);
  add_rows(matrix);
  add_columns(matrix);
  size_t rows = matrix->rows.count, columns = matrix->columns.count;
  matrix->cell_count = matrix->releases.count * rows * columns;
  matrix->cells = xcalloc(matrix->cell_count, sizeof *matrix->cells);
  for (size_t i = 0; i < matrix->cell_count; i++)
    matrix->cells[i] = (struct matrix_cell){.release = &matrix->releases.items[i / columns / rows],
                                            .row = &matrix->rows.items[i / columns % rows],
                                            .column = &matrix->columns.items[i % columns]};
  pool_for_each(jobs, matrix->releases.count * columns, run_column,
                &(struct sweep){matrix, stripped.module});
  if (!probe->failure)
    adopt_commonest_failure(matrix);
  choose_home(matrix, probe);
}

// Scores how ordinary a cell's flags are. In order of weight, the score counts the user's own GPU,
// llc's default level, a GPU of the long-supported gfx9 generation, and the GPU's default wave
// size.
static int plainness(const struct matrix_cell *cell) {
  return 8 * (cell->row->is_own && *cell->row->gpu) + 4 * (cell->column->level == '2') +
         2 * (gpu_generation(cell->row->gpu) == 9) +
         (cell->row->wave == gpu_default_wave(cell->row->gpu));
}

const struct matrix_cell *matrix_example(const struct matrix *matrix) {
  const struct matrix_cell *best = NULL;
  FOR_CELLS(cell, matrix)
    if (cell->outcome == OUTCOME_SAME && cell->release == matrix->home &&
        (!best || plainness(cell) > plainness(best)))
      best = cell;
  return best;
}

void matrix_free(struct matrix *matrix) {
  for (size_t i = 0; i < matrix->cell_count; i++) {
    failure_free(&matrix->cells[i].failure);
    free(matrix->cells[i].refusal);
  }
  for (size_t i = 0; i < matrix->releases.count; i++) {
    free(matrix->releases.items[i].name);
    list_free(&matrix->releases.items[i].gpus);
  }
  for (size_t i = 0; i < matrix->rows.count; i++)
    free(matrix->rows.items[i].gpu);
  free(matrix->cells);
  free(matrix->releases.items);
  free(matrix->rows.items);
  free(matrix->columns.items);
  command_free(&matrix->command);
}
