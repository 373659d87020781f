#include "analysis/cause.h"
#include "diagnostics/dag_dump.h"
#include "diagnostics/occupancy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// The trials are an earlier release, a later one, the selector, a level and a GPU, with a letter
// each: `c` cures, `S` fails alike, `v` is a verifier's refusal, and `d` and `o` cure only the
// result, while the input fails alike or otherwise.
static enum cause cause_of(enum failure_kind kind, const char *signature, enum target_code code,
                           const char *letters) {
  static const enum cure_kind kinds[] = {CURE_BY_RELEASE, CURE_BY_RELEASE, CURE_BY_SELECTOR,
                                         CURE_BY_LEVEL, CURE_BY_GPU};
  struct cure_trial trials[COUNT_OF(kinds)];
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    trials[i] = (struct cure_trial){.cure.kind = kinds[i],
                                    .outcome = letters[i] == 'S'   ? OUTCOME_SAME
                                               : letters[i] == 'v' ? OUTCOME_UNREADABLE
                                                                   : OUTCOME_COMPILES,
                                    .of_input = letters[i] == 'd'   ? OUTCOME_SAME
                                                : letters[i] == 'o' ? OUTCOME_OTHER
                                                                    : OUTCOME_UNTRIED,
                                    .verifier_complaint = letters[i] == 'v' ? "invalid" : NULL,
                                    .is_later_release = i == 1};
  struct failure failure = {kind, .signature = (char *)signature, .message = ""};
  return blame_find(&failure, code, &(struct cure_trials){trials, .count = COUNT_OF(trials)}).cause;
}

static void the_cause_follows_from_the_cures(void **state) {
  (void)state;
  static const char node[] = "cannot select: FDOT2", limit[] = "local memory exceeds limit",
                    verifier[] = "bad machine code: SDWA is not supported on this target";
  static const struct {
    enum failure_kind kind;
    enum target_code code;
    const char *signature, *letters;
    enum cause cause;
  } cases[] = {
      {FAILURE_CANNOT_SELECT, TARGET_CODE_ONLY, node, "SSSSc", CAUSE_PROGRAM},
      {FAILURE_CANNOT_SELECT, TARGET_CODE_ONLY, node, "SScSc", CAUSE_COMPILER},
      {FAILURE_CANNOT_SELECT, TARGET_CODE_ONLY, node, "SSSdc", CAUSE_PROGRAM},
      {FAILURE_CANNOT_SELECT, TARGET_CODE_ONLY, node, "SSoSc", CAUSE_UNKNOWN},
      {FAILURE_CANNOT_SELECT, TARGET_CODE_ONLY, node, "SSSSS", CAUSE_UNKNOWN},
      {FAILURE_CANNOT_SELECT, TARGET_CODE_SOME, node, "SSSSc", CAUSE_UNKNOWN},
      {FAILURE_CANNOT_SELECT, TARGET_CODE_NONE, node, "SSSSc", CAUSE_COMPILER},
      {FAILURE_CANNOT_SELECT, TARGET_CODE_NONE, node, "cvcSS", CAUSE_PROGRAM},
      {FAILURE_CANNOT_SELECT, TARGET_CODE_NONE, node, "vSSSS", CAUSE_COMPILER},
      {FAILURE_ERROR, TARGET_CODE_NONE, limit, "SSccc", CAUSE_PROGRAM},
      {FAILURE_ERROR, TARGET_CODE_NONE, limit, "ScSSS", CAUSE_COMPILER},
      {FAILURE_ERROR, TARGET_CODE_NONE, limit, "cSSSS", CAUSE_UNKNOWN},
      {FAILURE_ERROR, TARGET_CODE_NONE, "no libcall available", "SSSSS", CAUSE_UNKNOWN},
      {FAILURE_MACHINE_VERIFIER, TARGET_CODE_NONE, verifier, "SSSSc", CAUSE_COMPILER},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(
        cause_name(cause_of(cases[i].kind, cases[i].signature, cases[i].code, cases[i].letters)),
        cause_name(cases[i].cause));
}

static void a_node_is_traced_to_the_first_stage_of_its_own_block(void **state) {
  (void)state;
  static const char printed[] = "Initial selection DAG: %bb.0 'f:'\n  t9: i32 = mulhu t1, t2\n"
                                "Initial selection DAG: %bb.1 'f:next'\n  t9: i32 = udiv t1, t2\n"
                                "Legalized selection DAG: %bb.1 'f:next'\n    t9: i32 = mulhu t3\n"
                                "Optimized legalized selection DAG: %bb.1 'f:next'\n"
                                "  t9: i32 = mulhu t4\n";
  FREED char *last = NULL, *first = dag_dump_first_stage(printed, "t9: i32 = mulhu t4", &last);
  assert_string_equal(first, "Legalized selection DAG");
  assert_string_equal(last, "Optimized legalized selection DAG");
}

static void both_forms_of_an_occupancy_are_evaluated(void **state) {
  (void)state;
  static const char earlier[] = "occupancy(10, 4, 256, 8, 10, max(k.sgpr+extra(a, b, 1), 1, 0), "
                                "max(total(k.agpr, k.vgpr), 1, 0))\n",
                    later[] = "occupancy(10, 4, 256, 10, 800, 16, 16, max(k.sgpr, 1, 0), "
                              "max(k.vgpr, 1, 49))\n";
  assert_int_equal(occupancy_evaluate(earlier, 20, 65), 3);
  assert_int_equal(occupancy_evaluate(earlier, 90, 8), 8);
  assert_int_equal(occupancy_evaluate(later, 20, 8), 4); // The kernel is given 49 VGPRs.
  assert_int_equal(occupancy_evaluate("occupancy(1, 2, a, b)\n", 20, 8), -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_cause_follows_from_the_cures),
      cmocka_unit_test(a_node_is_traced_to_the_first_stage_of_its_own_block),
      cmocka_unit_test(both_forms_of_an_occupancy_are_evaluated),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
