// The order in which toolchains and commands are tried, on fake releases.
#include "fake_toolchain.h"
#include "format/ir/ir_format.h"
#include "format/mir/mir_format.h"
#include "reduce/attempts.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { LLVM_22, LLVM_19, LLVM_16, RELEASES };

struct fixture {
  struct fake_toolchain fakes[RELEASES];
  struct toolchain *releases[RELEASES];
  struct toolchains all;
  struct compiler_choice choice;
  struct input input;
};

static int set_up(void **state) {
  static const char *const versions[RELEASES] = {"22.1", "19.1", "16.0"};
  struct fixture *fixture = *state = xcalloc(1, sizeof *fixture);
  for (size_t i = 0; i < RELEASES; i++) {
    fake_toolchain_init(&fixture->fakes[i], versions[i]);
    fixture->releases[i] = &fixture->fakes[i].base;
  }
  fixture->all =
      (struct toolchains){fixture->releases, RELEASES, .lock = PTHREAD_MUTEX_INITIALIZER};
  fixture->choice.toolchains = &fixture->all;
  fixture->input.format = &ir_format;
  return 0;
}

static int tear_down(void **state) {
  struct fixture *fixture = *state;
  fixture->all.items = NULL; // The fakes are not the list's to free.
  fixture->all.count = 0;
  toolchains_free(&fixture->all);
  free(fixture);
  return 0;
}

// Each attempt is written COMPILER/EDITOR. The user's program is "own", and "own+" if its library
// compiles. A second choice ends in "?", and the input's second command adds "'".
static void expect_plan(const struct fixture *fixture, bool compiles, const char *expected) {
  FREED_ITEMS struct attempts plan = attempts_plan(&fixture->choice, &fixture->input, compiles);
  FREED_BY(list_free) struct list words = {0};
  FOR_ITEMS(attempt, plan) {
    const struct toolchain *toolchain = attempt->toolchain;
    bool is_second_command =
        fixture->input.commands.count && attempt->command == fixture->input.commands.items + 1;
    list_adopt(&words, xformat("%s/%s%s%s",
                               !toolchain->program  ? toolchain->name
                               : toolchain->library ? "own+"
                                                    : "own",
                               attempt->editor ? attempt->editor->name : "text",
                               attempt->is_second_choice ? "?" : "", is_second_command ? "'" : ""));
  }
  FREED char *joined = list_join(&words, " ");
  assert_string_equal(joined, expected);
}

static void the_named_release_comes_first_and_one_found_later_last(void **state) {
  struct fixture *fixture = *state;
  expect_plan(fixture, true, "22.1/22.1 19.1/19.1 16.0/16.0");
  fixture->input.release = "16";
  expect_plan(fixture, true, "16.0/16.0 22.1/22.1 19.1/19.1");
  fixture->releases[LLVM_22]->is_built_for = false;
  expect_plan(fixture, true, "16.0/16.0 19.1/19.1 22.1/22.1");
  fixture->choice.llvm = "19";
  expect_plan(fixture, true, "19.1/19.1");
}

static void a_release_gets_all_commands_of_the_input_unless_the_user_gives_one(void **state) {
  struct fixture *fixture = *state;
  static struct command commands[2];
  fixture->input.commands.items = commands;
  fixture->input.commands.count = 2;
  expect_plan(fixture, true, "22.1/22.1 22.1/22.1' 19.1/19.1 19.1/19.1' 16.0/16.0 16.0/16.0'");
  fixture->choice.has_command = true;
  expect_plan(fixture, true, "22.1/22.1 19.1/19.1 16.0/16.0");
}

static void a_program_gets_its_library_then_its_neighbours_then_text(void **state) {
  struct fixture *fixture = *state;
  fixture->choice.program =
      toolchains_of_program(&fixture->all, "/a/llc", "19.1", fixture->releases[LLVM_19]);
  expect_plan(fixture, true, "own+/19.1 own/19.1 own/22.1 own/text");
  fixture->choice.program = toolchains_of_program(&fixture->all, "/b/llc", "17.0", NULL);
  expect_plan(fixture, true, "own/16.0 own/19.1 own/text");
  expect_plan(fixture, /*compiles=*/false, "own/16.0 own/19.1");
  fixture->choice.program = toolchains_of_program(&fixture->all, "/c/script", "unknown", NULL);
  expect_plan(fixture, true, "own/22.1 own/19.1 own/16.0 own/text");
}

static void an_older_good_release_edits_and_is_not_compared_with_itself(void **state) {
  struct fixture *fixture = *state;
  fixture->choice.good = fixture->releases[LLVM_19];
  expect_plan(fixture, true, "22.1/19.1 22.1/22.1? 16.0/16.0");
  fixture->choice.llvm = "19";
  expect_plan(fixture, true, "19.1/19.1");
}

static void no_library_edits_mir(void **state) {
  struct fixture *fixture = *state;
  fixture->input.format = &mir_format;
  expect_plan(fixture, true, "22.1/text 19.1/text 16.0/text");
  fixture->choice.program =
      toolchains_of_program(&fixture->all, "/a/llc", "19.1", fixture->releases[LLVM_19]);
  expect_plan(fixture, /*compiles=*/false, "own/text");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_named_release_comes_first_and_one_found_later_last),
      TEST(a_release_gets_all_commands_of_the_input_unless_the_user_gives_one),
      TEST(a_program_gets_its_library_then_its_neighbours_then_text),
      TEST(an_older_good_release_edits_and_is_not_compared_with_itself),
      TEST(no_library_edits_mir),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
