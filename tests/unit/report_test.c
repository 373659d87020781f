#include "analysis/crash_excerpt.h"
#include "format/ir/strip_target.h"
#include "report/matrix_summary.h"
#include "report/matrix_table.h"
#include "syntax/gpus.h"
#include "syntax/lit.h"
#include "syntax/prose.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Frees the first.
static void expect(char *actual, const char *expected) {
  assert_string_equal(actual, expected);
  free(actual);
}

// Each release is a word for each row: gfx600, gfx700, gfx900, gfx1030 wave32, gfx1030 wave64.
// A word has a letter for SelectionDAG -O0 and -O2 and GlobalISel -O0 and -O2. The first release
// that has an S is the home.
static char *describe(char *(*render)(const struct matrix *), const char *older,
                      const char *newer) {
  static const char letters[OUTCOME_COUNT + 1] = "?SoceubtN";
  static const char selection_dag[] = "SelectionDAG", global_isel[] = "GlobalISel";
  struct matrix_release releases[] = {{.name = "19"}, {.name = "22"}};
  struct matrix_row rows[] = {{"gfx600", 64, false},
                              {"gfx700", 64, false},
                              {"gfx900", 64, true},
                              {"gfx1030", 32, false},
                              {"gfx1030", 64, false}};
  struct matrix_column columns[] = {{selection_dag, '0', false},
                                    {selection_dag, '2', true},
                                    {global_isel, '0', false},
                                    {global_isel, '2', false}};
  struct matrix_cell cells[COUNT_OF(releases) * COUNT_OF(rows) * COUNT_OF(columns)];
  struct matrix matrix = {{releases, COUNT_OF(releases)},
                          {rows, COUNT_OF(rows)},
                          {columns, COUNT_OF(columns)},
                          .cells = cells,
                          .cell_count = COUNT_OF(cells),
                          .home = strchr(older, 'S')   ? releases
                                  : strchr(newer, 'S') ? releases + 1
                                                       : NULL};
  for (size_t i = 0; i < COUNT_OF(cells); i++) {
    size_t column = i % 4, row = i / 4 % 5, release = i / 20;
    char letter = (release ? newer : older)[row * 5 + column];
    cells[i] = (struct matrix_cell){&releases[release], &rows[row], &columns[column],
                                    (enum outcome)(strchr(letters, letter) - letters),
                                    .failure.title = "Other"};
  }
  return render(&matrix);
}

static void the_sentence_is_true_to_the_cells(void **state) {
  (void)state;
  static const char *const compiles = "cccc cccc cccc cccc cccc";
  static const struct {
    const char *older, *newer, *sentence;
  } cases[] = {
      {"oooo ccSS ccSS ccSS ccSS", NULL,
       "GlobalISel only, every GPU tried from gfx7 on; fails on LLVM 19, compiles on 22."},
      {"SSSS SSSS cccc cccc cccc", "uuuu uuuu uuuu uuuu uuuu",
       "Both selectors, every GPU tried up to gfx7; fails on LLVM 19, cannot be read by 22."},
      {"cccc cccc cccc cScS cccc", "cccc cccc cccc coco cccc",
       "Both selectors, -O2 but not -O0, wave32 only, on gfx1030; fails on LLVM 19, fails in "
       "another way "
       "on 22."},
      {"SScc SScc cccc SScc SScc", "SScc cccc cccc SScc SScc",
       "SelectionDAG only, every GPU tried but gfx900; fails on LLVM 19, in part on 22."},
      {"Sccc SScc SScc SScc SScc", NULL,
       "SelectionDAG only, every GPU tried (not in every combination); fails on LLVM 19, compiles "
       "on 22."},
      {"cccc cccc SSSS cccc cccc", "SSSS cccc cccc cccc cccc",
       "Both selectors, on gfx900; fails on LLVM 19, compiles on 22 (but fails on gfx600)."},
      {"SSSS SSSS SSSS uuuu SSSS", NULL,
       "Both selectors, every GPU tried; fails on LLVM 19, compiles on 22."},
      {"eeee SSoo SSoo SSoo SSoo", NULL,
       "SelectionDAG (another failure with GlobalISel), every GPU that could be judged; fails on "
       "LLVM 19, compiles on 22."},
      {"???? ???? SSSS ???? ????", NULL,
       "Both selectors, at least gfx900; fails on LLVM 19, compiles on 22."},
      {"cccc cccc cccc NNNN NNNN", "cccc cccc cccc SSSS SSSS",
       "Both selectors, on gfx1030; fails on LLVM 22, needs a GPU unknown to 19."},
      {"oooo cccc cccc cccc cccc", NULL, "No combination shows the failure."},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    expect(describe(matrix_summary, cases[i].older, cases[i].newer ? cases[i].newer : compiles),
           cases[i].sentence);
}

static char *plain_table(const struct matrix *matrix) {
  return matrix_table(matrix, &table_in_terminal);
}

static void equal_rows_and_releases_fold(void **state) {
  (void)state;
  const char *both = "cccc ccSS ccSS ccSS ccSS";
  char *table = describe(plain_table, both, both);
  assert_non_null(strstr(table, "-|\n| 19, 22 | gfx600           | compiles "));
  assert_non_null(strstr(table, "|\n| 19, 22 | gfx700 and later | compiles "));
  free(table);
  table = describe(plain_table, "SSSS SSSS SSSS cccc SSSS", "cccc cccc cccc NNNN NNNN");
  assert_non_null(strstr(table, "| 19   | gfx600 to gfx900, gfx1030 wave64 | same failure "));
  assert_non_null(strstr(table, "| 22   | all "));
  free(table);
}

static void a_new_generation_gets_a_row_by_itself(void **state) {
  (void)state;
  struct list known = {0}, chosen = {0};
  list_add_split(&known, "fiji gfx1010 gfx1030 gfx13-generic gfx1300 gfx1301 gfx900 gfx906 gfx90a",
                 " ");
  gpus_choose(&known, &chosen);
  gpus_sort(&chosen);
  expect(list_join(&chosen, " "), "gfx900 gfx90a gfx1030 gfx1300");
  list_free(&known);
  list_free(&chosen);
}

static void a_portable_module_has_no_target(void **state) {
  (void)state;
  struct stripped_module stripped =
      strip_target("; RUN: false\ntarget triple = \"amdgcn\"\n\n"
                   "@s = constant [4 x i8] c\"#0\n;\"\n"
                   "declare void @f() #0\ndeclare void @g() #1\n"
                   "declare void @h() \"target-cpu\"=\"gfx600\" ; why\n\n"
                   "attributes #0 = { \"target-cpu\"=\"gfx900\" \"target-features\"=\"+a,-b\" }\n"
                   "attributes #1 = { nounwind \"target-cpu\"=\"gfx900\" }");
  assert_string_equal(stripped.module,
                      "@s = constant [4 x i8] c\"#0\n;\"\n"
                      "declare void @f()\ndeclare void @g() #1\ndeclare void @h()\n\n"
                      "attributes #1 = { nounwind }\n");
  assert_true(stripped.had_attributes);
  expect(list_join(&stripped.features, " "), "+a -b");
  stripped_module_free(&stripped);
}

static void hostile_bytes_stay_text(void **state) {
  (void)state;
  expect(prose_escape("G_PHI <b>|[x](y)\n_@all_ #1"),
         "G_PHI \\<b\\>\\|\\[x\\](y) \\_@&#8203;all\\_ #&#8203;1");
  expect(prose_escape("http://a www.b"), "http\\://a www\\.b");
  expect(prose_code("a``b\n\x1b"), "``` a``b \\x1b ```");
  expect(lit_comment("x\nRUN: y CHECK-COUNT-2: END."), "x RUN : y CHECK-COUNT-2 : END .");
  struct text text = {0};
  prose_append_block(&text, "text", "````\n");
  expect(text_take(&text), "`````text\n````\n`````\n");
}

static void paths_lose_their_folders(void **state) {
  (void)state;
  expect(
      prose_without_paths("llc: /home/Ann Lee/llvm/X.cpp:3: a / b (../../ann/c.so) -load=~/p.so"),
      "llc: X.cpp:3: a / b (c.so) -load=p.so");
  expect(prose_without_paths("-load=/p/a.so -load-pass-plugin=/p/b.so"),
         "-load=a.so -load-pass-plugin=b.so");
}

static void a_trace_keeps_what_a_maintainer_reads(void **state) {
  (void)state;
  struct text printed = {0};
  text_add(
      &printed,
      "llc: /home/ann/llvm/DAG.cpp:9: void f(): Assertion `0x55d0c0ffee10 != 0' failed.\n"
      "PLEASE submit a bug report\nStack dump:\n"
      "0.\tProgram arguments: /home/ann/llc /home/ann/a.ll\n"
      "1.\tRunning pass 'CallGraph Pass Manager' on module '/home/ann/a.ll'.\n"
      "2.\tRunning pass 'SI Fold Operands' on function '@f'\n"
      " #0 0x0000000000401000 llvm::sys::PrintStackTrace(int) /home/ann/Signals.inc:7:3\n"
      " #1 0x00007f0000001000 (/lib/libc.so.6+0x3c050)\n"
      " #2 0x00007f0000002000 abort ./stdlib/abort.c:81:7\n"
      " #3 0x0000000000402000 (anonymous namespace)::Fold::run(int) const /home/ann/F.cpp:1:2\n"
      " #4 0x0000000000403000 (/home/ann/llc+0x3000)\n"
      " #5 0x0000000000404000 llvm::fold(llvm::Pass&) (/home/ann/llc+0x4000)\n"
      " #6 0x0000000000405000 llvm::FPPassManager::runOnFunction() (/home/ann/llc+0x5000)\n"
      " #7 0x0000000000406000 main (/home/ann/llc+0x6000)\n");
  struct crash_excerpt excerpt = {0};
  crash_excerpt_read(&printed, FAILURE_ASSERTION, &excerpt);
  assert_string_equal(excerpt.error, "llc: DAG.cpp:9: void f(): Assertion `t1 != 0' failed.\n");
  assert_string_equal(excerpt.stack, "Running pass 'SI Fold Operands' on function '@f'\n"
                                     "  (anonymous namespace)::Fold::run at F.cpp:1:2\n"
                                     "  llvm::fold\n");
  crash_excerpt_free(&excerpt);
  text_free(&printed);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_sentence_is_true_to_the_cells),
      cmocka_unit_test(equal_rows_and_releases_fold),
      cmocka_unit_test(a_new_generation_gets_a_row_by_itself),
      cmocka_unit_test(a_portable_module_has_no_target),
      cmocka_unit_test(hostile_bytes_stay_text),
      cmocka_unit_test(paths_lose_their_folders),
      cmocka_unit_test(a_trace_keeps_what_a_maintainer_reads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
