#include "execute/isa/trace.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

// Returns the slice of a wave that has stored each number below `count` to the watched word.
static struct list slice_of_stores(uint32_t count) {
  FREED_BY(assembly_free)
  struct assembly *assembly = assembly_read("store\n", /*is_target_stripped=*/false);
  struct trace trace = {0};
  for (uint32_t value = 0; value < count; value++, trace.step++)
    trace_add(&trace, (struct trace_event){.kind = STORES_WATCHED, .value = value});
  struct list lines = {0};
  trace_slice(&trace, assembly, &lines);
  free(trace.events.items);
  return lines;
}

static void the_last_store_is_explained_or_none(void **state) {
  (void)state;
  FREED_BY(list_free) struct list few = slice_of_stores(3), too_many = slice_of_stores(2 << 20);
  assert_int_equal(few.count, 1);
  assert_true(ends_with(few.items[0], "; stores 0x00000002"));
  assert_int_equal(too_many.count, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_last_store_is_explained_or_none)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
