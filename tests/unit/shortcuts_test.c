#include "toolchain/shortcuts.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void tests_never_stop_before_the_failing_pass(void **state) {
  (void)state;
  static const struct {
    char *pass;
    const char *stop_after;
  } rows[] = {{"AMDGPU DAG->DAG Pattern Instruction Selection", "amdgpu-isel"},
              {"AMDGPUPreLegalizerCombiner", "legalizer"},
              {"Legalizer", "legalizer"},
              {"AMDGPUPostLegalizerCombiner", "instruction-select"},
              {"AMDGPURegBankCombiner", "instruction-select"},
              {"AMDGPU Register Bank Legalize", "instruction-select"},
              {"SI Memory Legalizer", ""}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    struct failure failure = {.kind = FAILURE_ASSERTION, .pass = rows[i].pass};
    struct run_request request = {RUN_FAST, .expected = &failure, .is_original_command = true};
    struct shortcuts shortcuts = shortcuts_for(&request, &(struct command){.tool = TOOL_LLC});
    assert_string_equal(shortcuts.stop_after, rows[i].stop_after);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(tests_never_stop_before_the_failing_pass)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
