// The thread pool. These tests are meant to run under ThreadSanitizer too.
#include "process/alarm.h"
#include "process/thread_pool.h"
#include "random.h"
#include "support/clock.h"
#include "support/list.h"
#include "support/memory.h"
#include "toolchain/servers.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

struct chore {
  struct task task;
  bool waits_for_cancel, has_run;
  atomic_size_t *discarded;
};

static void run_chore(struct task *task, const struct cancel *cancel) {
  struct chore *chore = (struct chore *)task;
  if (chore->waits_for_cancel)
    cancel_wait(cancel, -1, 0);
  // A cancel meant for the worker's previous task must not reach this one.
  chore->has_run = chore->waits_for_cancel || !cancel_is_fired(cancel);
}

static void discard_chore(struct task *task) {
  atomic_fetch_add(((struct chore *)task)->discarded, 1);
  free(task);
}

static struct task *submit(struct pool *pool, bool waits, atomic_size_t *discarded) {
  struct chore *chore = xcalloc(1, sizeof *chore);
  *chore = (struct chore){{.run = run_chore, .discard = discard_chore}, waits, false, discarded};
  pool_submit(pool, &chore->task);
  return &chore->task;
}

static void returns_or_discards_each_task_once(void **state) {
  (void)state;
  enum { ROUNDS = 300, MOST = 8 };
  struct pool *pool = pool_create();
  atomic_size_t discarded = 0;
  size_t abandoned = 0;
  uint64_t random = 1;
  for (int round = 0; round < ROUNDS; round++) {
    size_t kept = random_below(&random, MOST), dropped = random_below(&random, MOST);
    struct task *doomed[MOST];
    for (size_t i = 0; i < dropped; i++)
      doomed[i] = submit(pool, random_below(&random, 2), &discarded);
    for (size_t i = 0; i < kept; i++)
      submit(pool, false, &discarded);
    for (size_t i = 0; i < dropped; i++, abandoned++)
      pool_abandon(pool, doomed[i]);
    for (size_t i = 0; i < kept; i++) {
      struct chore *chore = (struct chore *)pool_wait(pool, NULL);
      assert_true(chore->has_run && !chore->waits_for_cancel);
      free(chore);
    }
  }
  pool_free(pool);
  assert_int_equal(discarded, abandoned);
}

static void a_time_limit_ends_the_wait(void **state) {
  (void)state;
  struct pool *pool = pool_create();
  atomic_size_t discarded = 0;
  struct task *endless = submit(pool, true, &discarded);
  struct alarm alarm = {0};
  alarm_start(&alarm, NULL, 0.01);
  assert_null(pool_wait(pool, &alarm.cancel));
  alarm_finish(&alarm);
  pool_abandon(pool, endless);
  pool_free(pool);
  assert_int_equal(discarded, 1);
}

static void a_stop_reaches_every_alarm(void **state) {
  (void)state;
  struct cancel stop;
  struct alarm alarms[2] = {0};
  cancel_init(&stop);
  alarm_start(&alarms[0], &stop, 0);
  alarm_start(&alarms[1], &alarms[0].cancel, 1000);
  assert_false(cancel_is_fired(&alarms[1].cancel));
  cancel_fire(&stop);
  assert_int_equal(cancel_wait(&alarms[1].cancel, -1, 0), WAIT_CANCELLED);
  alarm_finish(&alarms[1]);
  alarm_finish(&alarms[0]);
  cancel_free(&stop);
}

static void visit(void *context, size_t index) {
  ((int *)context)[index]++;
}

static void a_loop_visits_each_index_once(void **state) {
  (void)state;
  int visits[1000] = {0};
  pool_for_each(7, COUNT_OF(visits), visit, visits);
  pool_for_each(7, 0, visit, visits);
  for (size_t i = 0; i < COUNT_OF(visits); i++)
    assert_int_equal(visits[i], 1);
}

// sh stands in for llc here: it tells its own process id, and echoes its input.
static void a_standby_gets_its_input_late_and_once(void **state) {
  (void)state;
  struct command command = {0};
  list_add_split(&command.flags, "-c|cat >&2; echo ' '$$ >&2; exit 7", "|");
  struct run_request request = {RUN_REAL, TO_THE_END, .budget = {30, NO_LIMIT, 0}};
  struct tool_run run = {"sh", &command, &request};
  struct servers *servers = servers_create("");
  servers_prepare_run(servers, &run);
  struct text input = {"late", 4, 0};
  struct compilation first = {0}, second = {0};
  servers_run(servers, &run, &input, NULL, &first);
  servers_run(servers, &run, &input, NULL, &second);
  assert_int_equal(first.result.code, 7);
  assert_true(starts_with(first.result.diagnostics.data, "late "));
  assert_true(starts_with(second.result.diagnostics.data, "late "));
  assert_string_not_equal(first.result.diagnostics.data, second.result.diagnostics.data);
  compilation_free(&first);
  compilation_free(&second);
  servers_prepare_run(servers, &run); // This standby is never used.
  servers_free(servers);
  command_free(&command);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(returns_or_discards_each_task_once),
      cmocka_unit_test(a_time_limit_ends_the_wait),
      cmocka_unit_test(a_stop_reaches_every_alarm),
      cmocka_unit_test(a_loop_visits_each_index_once),
      cmocka_unit_test(a_standby_gets_its_input_late_and_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
