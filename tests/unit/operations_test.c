#include "support/memory.h"
#include "triage/operations.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char module[] =
    "@table = global i64 0\n"
    "define void @first(fp128 %a) {\n"
    "entry:\n"
    "  %p = fmul fast fp128 %a, %a, !dbg !3\n"
    "  %q = fmul fp128 %p, %p\n"
    "    #dbg_value(fp128 %q, !1, !DIExpression(), !2)\n"
    "  br label %next\n"
    "next:                  ; preds = %entry\n"
    "  tail call void @\"the other\"(i16 1)\n"
    "  ret void\n"
    "}\n"
    "define void @\"the other\"(i16 %x) {\n"
    "  %1 = tail call range(i32 0, 9) <6 x half> @llvm.amdgcn.load.v6f16(i16 %x)\n"
    "  %2 = atomicrmw volatile sub ptr addrspace(3) null, i32 1 monotonic\n"
    "  %3 = load i8, ptr getelementptr (i8, ptr @table, i64 1)\n"
    "  switch i16 %x, label %4 [\n"
    "    i16 1, label %4\n"
    "  ]\n"
    "}\n";

// Frees the list.
static void assert_list(struct list list, const char *expected) {
  char *joined = list_join(&list, "; ");
  assert_string_equal(joined, expected);
  free(joined);
  list_free(&list);
}

static struct list list_of(const char *operations) {
  struct list list = {0};
  list_add_split(&list, operations, ";");
  return list;
}

static void operations_are_those_of_the_named_function(void **state) {
  (void)state;
  assert_list(operations_in(module, "first"), "call; fmul fp128");
  assert_list(operations_in(module, "the other"),
              "atomicrmw sub addrspace(3) i32; llvm.amdgcn.load.v6f16 <6 x half> i16; load i8; "
              "switch i16");
  struct list all = operations_in(module, "absent");
  assert_int_equal(all.count, 6);
  list_free(&all);
}

static void assert_id(const char *signature_id, const char *operations, const char *expected) {
  struct list list = list_of(operations);
  char *id = operations_id(signature_id, &list);
  assert_string_equal(id, expected);
  free(id);
  list_free(&list);
}

// Users' lists of known failures hold such ids.
static void ids_never_change_and_ignore_only_lengths(void **state) {
  (void)state;
  assert_id("0123456789ab", "llvm.x.v6f16 <6 x half>;add i32", "359ee1ae313c");
  assert_id("0123456789ab", "add i32;llvm.x.v12f16 <12 x half>", "359ee1ae313c");
  assert_id("0123456789ab", "llvm.x.v6f16 <6 x half>;add i64", "c2bedcbc5cc5");
  assert_id("ba9876543210", "llvm.x.v6f16 <6 x half>;add i32", "3aa0852c472a");
}

static void kept_operations_are_spelled_as_in_the_input(void **state) {
  (void)state;
  struct list original = list_of("add i32;fneg <6 x half>;store i8"),
              reduced = list_of("fneg <3 x half>;store i8;store <3 x half>;fdiv fp128");
  assert_list(operations_kept(&original, &reduced), "fdiv fp128; fneg <6 x half>; store i8");
  list_free(&original);
  list_free(&reduced);
}

static bool holds(const char *whole, const char *part) {
  struct list lists[] = {list_of(whole), list_of(part)};
  struct fingerprint prints[] = {fingerprint_of(&lists[0]), fingerprint_of(&lists[1])};
  bool result = fingerprint_contains(&prints[0], &prints[1]);
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    free(prints[i].items);
    list_free(&lists[i]);
  }
  return result;
}

static void an_input_must_hold_every_operation(void **state) {
  (void)state;
  assert_true(holds("add i32;fmul fp128;or i1", "or i1;add i32"));
  assert_false(holds("fmul float;fdiv fp128", "fmul fp128"));
  assert_false(holds("add i32", "add i32;or i1"));
  assert_false(holds("add i32", ""));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(operations_are_those_of_the_named_function),
      cmocka_unit_test(ids_never_change_and_ignore_only_lengths),
      cmocka_unit_test(kept_operations_are_spelled_as_in_the_input),
      cmocka_unit_test(an_input_must_hold_every_operation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
