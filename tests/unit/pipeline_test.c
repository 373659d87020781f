#include "syntax/pipeline.h"

#include "analysis/test_names.h"
#include "format/ir/callees_first.h"
#include "format/ir/ir_format.h"
#include "format/rename_function.h"
#include "support/memory.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char pipeline[] = "a,cgscc(devirt<4>(b<x;y>,function(c))),loop(d<e(f),g>)";

static void expect(char *text, const char *expected) {
  assert_string_equal(text, expected);
  free(text);
}

static void an_adaptor_goes_with_its_last_pass(void **state) {
  (void)state;
  assert_int_equal(pipeline_count(pipeline, PIPELINE_PASS), 4);
  expect(pipeline_without(pipeline, PIPELINE_PASS, (bool[]){0, 0, 0, 0}), pipeline);
  expect(pipeline_without(pipeline, PIPELINE_PASS, (bool[]){1, 1, 0, 1}),
         "cgscc(devirt<4>(function(c)))");
  expect(pipeline_without(pipeline, PIPELINE_PASS, (bool[]){0, 1, 1, 0}), "a,loop(d<e(f),g>)");
  expect(pipeline_without(pipeline, PIPELINE_PASS, (bool[]){1, 1, 1, 1}), "");
}

static void adaptors_and_parameters_go_without_their_passes(void **state) {
  (void)state;
  assert_int_equal(pipeline_count(pipeline, PIPELINE_ADAPTOR), 6);
  expect(pipeline_without(pipeline, PIPELINE_ADAPTOR, (bool[]){1, 1, 1, 1, 1, 1}), "a,b,c,d");
  expect(pipeline_without(pipeline, PIPELINE_ADAPTOR, (bool[]){0, 1, 0, 0, 0, 1}),
         "a,cgscc(b<x;y>,function(c)),loop(d)");
}

static void a_printed_pipeline_can_be_read(void **state) {
  (void)state;
  expect(pipeline_from_print("verify,function(AMDGPUUseNativeCallsPass,NamelessPass),loop("
                             "OtherPass),dce,verify,print\nmore"),
         "function(amdgpu-usenative),dce");
}

static void a_name_is_made_of_words(void **state) {
  (void)state;
  expect(test_name_of_words("store <4 x i8> addrspace(7)"), "store_v4i8_addrspace_7");
  expect(rename_function("@f @f1 @f(\nname: f\n", "f", "g"), "@g @f1 @g(\nname: g\n");
}

#define CALLER "define void @a() {\n  call void @b()\n  ret void\n}\n"
#define CALLEE "define void @b() {\n  call void @a()\n  call void @c()\n  ret void\n}\n"

static void callees_come_first(void **state) {
  (void)state;
  expect(callees_first("@v = global i8 0\n\n" CALLER "\n" CALLEE "\ndeclare void @c()\n"),
         "@v = global i8 0\n\n" CALLEE "\n" CALLER "\ndeclare void @c()\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_adaptor_goes_with_its_last_pass),
      cmocka_unit_test(adaptors_and_parameters_go_without_their_passes),
      cmocka_unit_test(a_printed_pipeline_can_be_read), cmocka_unit_test(a_name_is_made_of_words),
      cmocka_unit_test(callees_come_first)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
