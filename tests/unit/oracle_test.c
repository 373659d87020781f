#include "diagnostics/classify.h"
#include "oracle/oracle.h"
#include "oracle/oracle_file.h"
#include "support/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define ORACLES SOURCE_DIR "/oracles"

static const char selection[] =
    "LLVM ERROR: Cannot select: 0x37f16a30: i32,ch = AtomicLoadAdd<(load store monotonic (s32) on "
    "%ir.conv, addrspace 5)> 0x37f16550, FrameIndex:i32<0>, Constant:i32<1>\r\n"
    "In function: f\n"
    "Stack dump:\n"
    "0.\tProgram arguments: llc -mcpu=gfx906\n";

// Frees the oracle.
static bool accepts(struct oracle *oracle, const char *diagnostics) {
  struct process_result result = {.kind = PROCESS_EXITED, .code = 1};
  text_add(&result.diagnostics, diagnostics);
  struct failure failure;
  assert_true(failure_read(&result, &failure));
  bool met = !oracle_unmet(oracle, &failure, &result.diagnostics);
  failure_free(&failure);
  process_result_free(&result);
  oracle_free(oracle);
  return met;
}

static struct oracle *from_argument(const char *argument) {
  struct oracle *oracle = oracle_create();
  char *error = NULL;
  if (!oracle_add(oracle, argument, ORACLES, &error))
    fail_msg("%s", error);
  return oracle;
}

static struct oracle *from_text(const char *text) {
  struct oracle *oracle = oracle_create();
  char *error = NULL;
  if (!oracle_add_text(oracle, text, strlen(text), "mine", &error))
    fail_msg("%s", error);
  return oracle;
}

static void assert_error(char *error, const char *part) {
  if (!error || !strstr(error, part))
    fail_msg("expected \"%s\" in \"%s\"", part, error ? error : "");
  free(error);
}

static void words_match_whole_and_in_order(void **state) {
  (void)state;
  assert_true(accepts(from_argument("AtomicLoadAdd addrspace 5"), selection));
  assert_true(accepts(from_argument("Cannot select: addrspace(5)"), selection));
  assert_true(accepts(from_argument("select i32 1"), selection)); // the third i32
  assert_false(accepts(from_argument("AtomicLoadAdd addrspace 1"), selection));
  assert_false(accepts(from_argument("AtomicLoad addrspace"), selection));
  assert_false(accepts(from_argument("addrspace AtomicLoadAdd"), selection));
  assert_false(accepts(from_argument("AtomicLoadAdd function"), selection)); // two lines
}

static void patterns_see_single_lines_but_not_the_command(void **state) {
  (void)state;
  assert_true(accepts(from_text("regex = <1>$\nregex = ^In function: (f|g)$"), selection));
  assert_false(accepts(from_text("regex = select.*function"), selection));
  assert_false(accepts(from_text("reject = Frame[A-Z]"), selection));
  assert_true(accepts(from_text("reject = gfx906"), selection));
  assert_false(accepts(from_text("match = gfx906"), selection));
}

static void kinds_are_alternatives_only_within_one_file(void **state) {
  (void)state;
  assert_true(accepts(from_text("kind = hang, error\nkind = cannot-select"), selection));
  struct oracle *oracle = from_argument("cannot-select");
  char *error = NULL;
  assert_true(oracle_add(oracle, ORACLES "/legalize.oracle", ORACLES, &error));
  assert_false(accepts(oracle, selection));
}

static void the_first_unmet_condition_is_named(void **state) {
  (void)state;
  struct oracle *oracle = from_text("reject = x\nmatch = addrspace 1\nregex = y");
  assert_string_equal(oracle_unmet(oracle, &(struct failure){0}, &(struct text){0}),
                      "match the words \"addrspace 1\"");
  oracle_free(oracle);
}

static void named_oracles_accept_their_failures(void **state) {
  (void)state;
  static const char *const pairs[][2] = {
      {"legalize", "LLVM ERROR: unsupported libcall legalization"},
      {"translate", "LLVM ERROR: unable to translate memop: load (in function: f)"},
      {"register-bank", "LLVM ERROR: unable to map instruction: G_TRAP (in function: f)"},
      {"call-lowering", "LLVM ERROR: unable to lower arguments: ptr (in function: f)"},
      {"register-allocation", "error: ran out of registers during register allocation"},
      {"machine-verifier", "*** Bad machine code: Using an undefined physical register ***"},
      {"ir-verifier", "LLVM ERROR: Broken function found, compilation aborted!"},
      {"assertion", "llc: a.cpp:1: void f(): Assertion `x' failed."},
      {"segfault", "==1==ERROR: AddressSanitizer: stack-overflow on address 0x10"},
      {"error", "error: ran out of registers during register allocation"},
      {"error", "<inline asm>:1:2: error: invalid instruction"},
      {"fatal-error", "LLVM ERROR: something new"},
  };
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    assert_true(accepts(from_argument(pairs[i][0]), pairs[i][1]));
    assert_true(accepts(from_argument("crash"), pairs[i][1]));
    assert_false(accepts(from_argument(pairs[i][0]), selection));
    assert_false(accepts(from_argument("cannot-select"), pairs[i][1]));
  }
}

static void named_oracles_are_listed_and_only_one_asks_for_a_hang(void **state) {
  (void)state;
  struct list names = {0}, descriptions = {0};
  oracle_list(ORACLES, &names, &descriptions);
  assert_true(list_contains(&names, "hang"));
  assert_int_equal(names.count, descriptions.count);
  for (size_t i = 0; i < names.count; i++) {
    assert_true(i == 0 || strcmp(names.items[i - 1], names.items[i]) < 0);
    assert_true(*descriptions.items[i]);
    struct oracle *oracle = from_argument(names.items[i]);
    assert_int_equal(oracle_asks_for_hang(oracle), strcmp(names.items[i], "hang") == 0);
    oracle_free(oracle);
  }
  list_free(&names);
  list_free(&descriptions);
}

static void bad_arguments_are_explained(void **state) {
  (void)state;
  static const char *const pairs[][2] = {
      {"cannot-selct", "the names are assertion, call-lowering, cannot-select,"},
      {"no such.oracle", "no such.oracle: "},
      {"no/such", "no/such: "},
      {"( )", "no word"},
  };
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    struct oracle *oracle = oracle_create();
    char *error = NULL;
    assert_false(oracle_add(oracle, pairs[i][0], ORACLES, &error));
    assert_error(error, pairs[i][1]);
    oracle_free(oracle);
  }
}

static void files_survive_windows_and_browsers(void **state) {
  (void)state;
  const char *text = "\xef\xbb\xbfversion = 1 \r\n\r\n  # why\r\n"
                     "kind\xc2\xa0=\xc2\xa0"
                     "cannot-select\xc2\xa0\t\r\nregex = ch =\xc2\xa0"
                     "Atomic \r\n";
  assert_true(accepts(from_text(text), selection));
}

static void bad_files_are_explained_with_their_line(void **state) {
  (void)state;
  static const char *const pairs[][2] = {
      {"# why\nregexp = x", "mine:2: unknown key \"regexp\"; the keys are version,"},
      {"\n\nregex = (", "mine:3: bad regular expression \"(\""},
      {"kind = select", "mine:1: unknown kind \"select\"; the kinds are cannot-select,"},
      {"version = 2", "mine:1: format version \"2\" is unknown"},
      {"match =", "mine:1: match has no value"},
      {"cannot-select", "mine:1: expected \"key = value\""},
      {"\xff\xfek", "mine:1: is UTF-16"},
      {"", "mine:1: has no \"key = value\" line"},
  };
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    struct oracle *oracle = oracle_create();
    char *error = NULL;
    assert_false(oracle_add_text(oracle, pairs[i][0], strlen(pairs[i][0]), "mine", &error));
    assert_error(error, pairs[i][1]);
    oracle_free(oracle);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(words_match_whole_and_in_order),
      cmocka_unit_test(patterns_see_single_lines_but_not_the_command),
      cmocka_unit_test(kinds_are_alternatives_only_within_one_file),
      cmocka_unit_test(the_first_unmet_condition_is_named),
      cmocka_unit_test(named_oracles_accept_their_failures),
      cmocka_unit_test(named_oracles_are_listed_and_only_one_asks_for_a_hang),
      cmocka_unit_test(bad_arguments_are_explained),
      cmocka_unit_test(files_survive_windows_and_browsers),
      cmocka_unit_test(bad_files_are_explained_with_their_line),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
