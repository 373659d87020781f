#include "process/program.h"

#include "process/launch_guard.h"
#include "support/memory.h"

#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static struct process_result run_script(const char *script, struct program program) {
  char *arguments[] = {"sh", "-c", (char *)script, NULL};
  program.arguments = arguments;
  program.wants_output = true;
  if (program.timeout_seconds <= 0)
    program.timeout_seconds = 60;
  struct process_result result = program_run(&program);
  return result;
}

static void expect(struct process_result result, enum process_end kind, int code,
                   const char *output) {
  assert_int_equal(result.kind, kind);
  assert_int_equal(result.code, code);
  assert_string_equal(result.output.data, output);
  process_result_free(&result);
}

static void reports_status_and_streams(void **state) {
  (void)state;
  struct process_result result = run_script("echo out; echo err >&2; exit 3", (struct program){0});
  assert_string_equal(result.diagnostics.data, "err\n");
  expect(result, PROCESS_EXITED, 3, "out\n");
  expect(run_script("kill -SEGV $$", (struct program){0}), PROCESS_SIGNALLED, SIGSEGV, "");
  expect(run_script("kill -KILL $$", (struct program){0}), PROCESS_NOT_RUN, SIGKILL, "");
  expect(run_script("exec >&- 2>&-; sleep 0.05; exit 4", (struct program){0}), PROCESS_EXITED, 4,
         "");
}

static void feeds_input(void **state) {
  (void)state;
  struct text input = {0};
  memset(text_extend(&input, 1000000), 'x', 1000000);
  expect(run_script("wc -c", (struct program){.input = &input}), PROCESS_EXITED, 0, "1000000\n");
  expect(run_script("true", (struct program){.input = &input}), PROCESS_EXITED, 0, "");
  expect(run_script("cat", (struct program){0}), PROCESS_EXITED, 0, "");
  text_free(&input);
}

static void prepares_the_child(void **state) {
  (void)state;
  unsetenv("LLVM_DISABLE_SYMBOLIZATION");
  const char *script = "echo \"$LLVM_DISABLE_SYMBOLIZATION,$(ulimit -c),$(pwd -P)\"";
  expect(run_script(script, (struct program){.folder = "/"}), PROCESS_EXITED, 0, "1,0,/\n");
  expect(run_script(script, (struct program){.folder = "/", .symbolize = true}), PROCESS_EXITED, 0,
         ",0,/\n");

  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &blocked, NULL);
  signal(SIGPIPE, SIG_IGN);
  expect(run_script("kill -TERM $$", (struct program){0}), PROCESS_SIGNALLED, SIGTERM, "");
  expect(run_script("kill -PIPE $$", (struct program){0}), PROCESS_SIGNALLED, SIGPIPE, "");
  pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
}

static void says_why_it_cannot_start(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"no-such-program", "cannot run no-such-program: No such file or directory\n"},
      {"/dev/null", "cannot run /dev/null: Permission denied\n"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    struct process_result result = program_run(&(struct program){
        .arguments = (char *[]){(char *)cases[i][0], NULL}, .timeout_seconds = 60});
    assert_string_equal(result.diagnostics.data, cases[i][1]);
    expect(result, PROCESS_NOT_RUN, 0, "");
    assert_null(program_find(cases[i][0]));
  }
  // A program that was given no time limit does not start either.
  expect(program_run(&(struct program){.arguments = (char *[]){"true", NULL}}), PROCESS_NOT_RUN, 0,
         "");
}

static void ends_a_hang_after_its_last_words(void **state) {
  (void)state;
  struct process_result result = run_script("trap 'echo stuck >&2' ABRT; while :; do :; done",
                                            (struct program){.timeout_seconds = 0.3});
  assert_string_equal(result.diagnostics.data, "stuck\n");
  assert_true(result.seconds >= 0.3 && result.seconds < 5);
  expect(result, PROCESS_TIMED_OUT, 0, "");
}

static void *cancel_soon(void *cancel) {
  usleep(50000);
  cancel_fire(cancel);
  return NULL;
}

static void can_be_cancelled(void **state) {
  (void)state;
  struct cancel cancel;
  cancel_init(&cancel);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, cancel_soon, &cancel), 0);
  struct process_result result = run_script("sleep 30", (struct program){.cancel = &cancel});
  pthread_join(thread, NULL);
  cancel_free(&cancel);
  expect(result, PROCESS_NOT_RUN, 0, "");
}

static void keeps_both_ends_of_a_flood(void **state) {
  (void)state;
  struct process_result result = run_script(
      "{ echo first; head -c 100000000 /dev/zero; echo last; } >&2", (struct program){0});
  assert_in_range(result.diagnostics.length, 32 << 20, 64 << 20);
  assert_string_equal(result.diagnostics.data, "first\n");
  assert_string_equal(result.diagnostics.data + result.diagnostics.length - 5, "last\n");
  expect(result, PROCESS_EXITED, 0, "");
  expect(run_script("yes >&2", (struct program){.timeout_seconds = 0.1}), PROCESS_TIMED_OUT, 0, "");
}

static void keeps_all_of_a_large_module(void **state) {
  (void)state;
  struct process_result result =
      run_script("head -c 100000000 /dev/zero; head -c 90000000 /dev/zero >&2",
                 (struct program){.keeps_all_diagnostics = true});
  assert_int_equal(result.output.length, 100000000);
  assert_int_equal(result.diagnostics.length, 90000000);
  expect(result, PROCESS_EXITED, 0, "");
}

static void limits_memory(void **state) {
  (void)state;
  const char *eater = "dd if=/dev/zero of=/dev/null bs=64M count=1";
  expect(run_script(eater, (struct program){.memory_limit_mb = 32}), PROCESS_EXITED, 1, "");
  expect(run_script(eater, (struct program){.memory_limit_mb = 256}), PROCESS_EXITED, 0, "");
}

static void lets_a_sanitizer_keep_the_limit(void **state) {
  (void)state;
  const char *script = "[ $(ulimit -d) = 65536 ] && echo AddressSanitizer failed to allocate >&2;"
                       "echo ${ASAN_OPTIONS%%:*}";
  expect(run_script(script, (struct program){.memory_limit_mb = 64}), PROCESS_EXITED, 0,
         "hard_rss_limit_mb=64\n");
}

// Every descendant inherits the pipe's write end, so the pipe closes when the last of them dies.
static void expect_no_survivor(int witness[2]) {
  close(witness[1]);
  struct pollfd hangup = {.fd = witness[0]};
  assert_int_equal(poll(&hangup, 1, 5000), 1);
  close(witness[0]);
}

static void kills_children_left_behind(void **state) {
  (void)state;
  int witness[2];
  assert_int_equal(pipe(witness), 0);
  struct process_result result = run_script("sleep 30 & echo done", (struct program){0});
  assert_true(result.seconds < 5);
  expect(result, PROCESS_EXITED, 0, "done\n");
  expect_no_survivor(witness);
}

static void leaves_nothing_when_we_are_killed(void **state) {
  (void)state;
  int witness[2];
  assert_int_equal(pipe(witness), 0);
  pid_t parent = fork();
  if (parent == 0) {
    run_script("sleep 30 & kill -KILL $PPID; wait", (struct program){0});
    _exit(0);
  }
  int status = 0;
  assert_int_equal(waitpid(parent, &status, 0), parent);
  assert_true(WIFSIGNALED(status));
  expect_no_survivor(witness);
}

static void *count_right_answers(void *count) {
  for (int i = 0; i < 50; i++) {
    char *script = xformat("echo %d; exit %d", i, i);
    struct process_result result = run_script(script, (struct program){.timeout_seconds = 30});
    *(int *)count += result.kind == PROCESS_EXITED && result.code == i &&
                     strtol(result.output.data, NULL, 10) == i;
    process_result_free(&result);
    free(script);
  }
  return NULL;
}

static void runs_in_many_threads(void **state) {
  (void)state;
  pthread_t threads[4];
  int counts[COUNT_OF(threads)] = {0};
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    assert_int_equal(pthread_create(&threads[i], NULL, count_right_answers, &counts[i]), 0);
  for (size_t i = 0; i < COUNT_OF(threads); i++) {
    pthread_join(threads[i], NULL);
    assert_int_equal(counts[i], 50);
  }
}

static void continues_a_child_that_is_stopped_during_its_launch(void **state) {
  (void)state;
  pid_t child = fork();
  if (child == 0) {
    raise(SIGSTOP);
    _exit(7);
  }
  struct launch_guard guard;
  assert_int_equal(launch_guard_start(&guard), 0);
  int status = 0;
  alarm(60); // ends this test if nothing else does
  assert_int_equal(waitpid(child, &status, 0), child);
  alarm(0);
  launch_guard_stop(&guard);
  assert_int_equal(WEXITSTATUS(status), 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reports_status_and_streams),
      cmocka_unit_test(feeds_input),
      cmocka_unit_test(prepares_the_child),
      cmocka_unit_test(says_why_it_cannot_start),
      cmocka_unit_test(ends_a_hang_after_its_last_words),
      cmocka_unit_test(can_be_cancelled),
      cmocka_unit_test(keeps_both_ends_of_a_flood),
      cmocka_unit_test(keeps_all_of_a_large_module),
      cmocka_unit_test(limits_memory),
      cmocka_unit_test(lets_a_sanitizer_keep_the_limit),
      cmocka_unit_test(kills_children_left_behind),
      cmocka_unit_test(leaves_nothing_when_we_are_killed),
      cmocka_unit_test(continues_a_child_that_is_stopped_during_its_launch),
      cmocka_unit_test(runs_in_many_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
